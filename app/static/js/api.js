// Requests to the server. One that gets no answer is sent again under the same key,
// which the server carries out only once.

const RETRY_AFTER_MS = [300, 1000, 3000];
const ANSWER_WITHIN_MS = 15000;

export class Refusal extends Error {
  name = "Refusal";
}

// crypto.randomUUID does not exist over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** `body` is a file, or anything else to send as JSON. */
export async function api(method, path, body) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (method !== "GET") headers["Idempotency-Key"] = newKey();
  const request = { method, headers, body: isFile ? body : JSON.stringify(body) };
  for (const wait of [0, ...RETRY_AFTER_MS]) {
    if (wait) await new Promise((resolve) => setTimeout(resolve, wait));
    let reply, text;
    try {
      const signal = isFile ? undefined : AbortSignal.timeout?.(ANSWER_WITHIN_MS);
      reply = await fetch(`/api${path}`, { ...request, signal });
      text = await reply.text();
    } catch {
      continue;
    }
    const isJson = text && reply.headers.get("Content-Type") === "application/json";
    const answer = isJson ? JSON.parse(text) : null;
    if (reply.ok) return answer;
    throw new Refusal(answer?.detail ?? `Dicewatch failed (${reply.status}). Nothing was changed.`);
  }
  throw new Refusal("Dicewatch did not answer. When it is back, check the history before you repeat this.");
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return api("GET", `${path}?${new URLSearchParams(given)}`);
}
