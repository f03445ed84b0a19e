// Tells each result and request to a screen reader, and aloud if this device is set to.

import { outcomeInWords, rollInWords } from "./dice.js";
import { byId, say } from "./dom.js";
import { on, state } from "./state.js";

const MOST_TOLD = 4;
const toggle = byId("speak");

export const isSpeaking = () => localStorage.getItem("speak") === "yes";

function speak(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  // Some voices work only online.
  utterance.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en")) ?? null;
  utterance.lang = utterance.voice?.lang ?? "en";
  speechSynthesis.speak(utterance);
}

toggle.hidden = !window.speechSynthesis;
toggle.setAttribute("aria-pressed", isSpeaking());
toggle.onclick = () => {
  localStorage.setItem("speak", isSpeaking() ? "no" : "yes");
  toggle.setAttribute("aria-pressed", isSpeaking());
  if (isSpeaking()) speak("Results will be spoken."); // phones speak only once a tap has begun it
  else speechSynthesis.cancel();
};

function isOutOfSight() {
  const { top, bottom } = byId("latest").getBoundingClientRect();
  return bottom < 100 || top > innerHeight - 100;
}

const heard = new Set(); // after a dismissal an earlier roll is the latest again, and it is no news
let asked;

const isWaitedFor = (roll) => state.table.queued > 0 && !roll.hidden && roll.id >= state.table.latest.id;

function isNews(roll, words) {
  const key = `${roll.id} ${words}`;
  return !heard.has(key) && heard.add(key);
}

// Settling a die may play several queued rolls at once, and only the last of them is shown large.
let played = [];
on("record", (roll) => roll.status === "played" && roll.session === state.table.session?.id && isWaitedFor(roll) && played.push(roll));

on("table", () => {
  const { latest: roll, then, request } = state.table;
  const earlier = played.slice(-MOST_TOLD).map((each) => [each, rollInWords(each)]);
  played = [];
  const told = [...earlier, [roll, roll && rollInWords(roll)], [roll, then && outcomeInWords(then)]]
    .filter(([about, words]) => words && isNews(about, words)).map(([, words]) => words);
  const [isFirst, asking] = [asked === undefined, request && request.text !== asked ? [request.text] : []];
  asked = request?.text ?? null;
  if (isFirst || !(told.length || asking.length)) return;
  byId("announcer").replaceChildren([...told, ...asking].join(" "));
  const aloud = [...(roll?.hidden ? [] : told), ...asking].join(" ");
  if (aloud && isSpeaking()) speak(aloud);
  if (told.length && !then && isOutOfSight() && !document.querySelector("dialog[open]")) say(`Roll ${roll.number}: ${told.at(-1)}`);
});
