// Requests to /api/calibration. A refusal is thrown as an Error with the server's own words.

export async function request(method, path, body) {
  const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const answer = await fetch(`/api/calibration${path}`, { method, ...json }).catch(() => {
    throw new Error("Dicewatch does not answer. Check that it is running, and your Wi-Fi.");
  });
  if (answer.ok) return answer;
  const { detail } = await answer.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : `Dicewatch refused that (${answer.status}).`);
}

export async function ask(method, path, body) {
  return (await request(method, path, body)).json();
}
