// Tells each result and request to a screen reader, and aloud if this device is set to.

import { headline, rollInWords } from "./dice.js";
import { byId, say } from "./dom.js";
import { on, state } from "./state.js";

const toggle = byId("speak");
let last = null;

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

on("table", () => {
  const { latest: roll, request } = state.table;
  const words = roll && rollInWords(roll);
  const now = { told: roll && `${roll.id} ${words}`, asked: request?.text, heard: last?.heard ?? new Set() };
  // After a dismissal an earlier roll is the latest again, and it is no news.
  const isNews = last && roll && !now.heard.has(now.told);
  const isAsked = last && request && now.asked !== last.asked;
  now.heard.add(now.told);
  last = now;
  if (!isNews && !isAsked) return;
  byId("announcer").replaceChildren([isNews && words, isAsked && request.text].filter(Boolean).join(" "));
  const aloud = [isNews && !roll.hidden && words, isAsked && request.text].filter(Boolean).join(" ");
  if (aloud && isSpeaking()) speak(aloud);
  if (isNews && isOutOfSight() && !document.querySelector("dialog[open]")) say(`Roll ${roll.number}: ${headline(roll)}`);
});
