// The review queue: keys, dialogs, and getting every answer to the server exactly once.
"use strict";

const workspace = document.getElementById("workspace");
const said = document.getElementById("said");
const card = () => document.getElementById("card");

// Nobody reads a pair this fast, so a verdict this soon after a key or a new card is a slip of the finger.
const DOUBLE_PRESS_MS = 250;
const RETRY_MS = 2000;
// An answer stays here until the server has it, so it outlives a reload or a new sign-in.
const UNSENT = `unsent ${workspace.dataset.person} ${location.pathname}`;

let lastPress = -Infinity;
let sending = false;
let correction = null; // on the card of a real answer

function say(text, trouble = false) {
  said.textContent = text;
  said.classList.toggle("trouble", trouble);
}

// Resolves to the reply, with status 0 if none came. Through htmx, a card would come a frame later.
async function request(url, values) {
  const headers = { "X-CSRFToken": workspace.dataset.csrf, "HX-Request": "true", "HX-Current-URL": location.href };
  const sent = values && { method: "POST", body: new URLSearchParams(values) };
  try {
    // A proxy's redirect to its own sign-in page must not pass for a saved vote.
    const reply = await fetch(url, { ...sent, headers, redirect: "error" });
    if (reply.headers.has("HX-Redirect")) location.href = reply.headers.get("HX-Redirect");
    return { status: reply.status, text: await reply.text() };
  } catch {
    return { status: 0 };
  }
}

const nextCard = (values) => request(location.pathname + location.search, values);

async function send(values, afterReload = false) {
  sending = true;
  sessionStorage.setItem(UNSENT, JSON.stringify(values));
  let reply = await nextCard(values);
  // The server's own error may be the database restarting, or may never pass.
  for (let errors = 0; reply.status === 0 || reply.status > 500 || (reply.status === 500 && errors++ < 30); ) {
    say("Not saved yet: the server can't be reached. Trying again…", true);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    reply = await nextCard(values);
  }
  if (reply.status === 401) return; // the sign-in page opens, and the answer is sent on return
  if (reply.status === 403 && !afterReload) return location.reload(); // the form's token is out of date
  sessionStorage.removeItem(UNSENT);
  sending = false;
  const dialog = document.querySelector("dialog[open]");
  if (reply.status === 200) {
    dialog?.close();
    lastPress = performance.now();
    card().outerHTML = reply.text;
    return shown();
  }
  const cause = reply.status === 500 ? "the server keeps failing" : "you are no longer in this project";
  const problem = reply.status === 409 ? reply.text : `Not saved: ${cause}.`;
  const place = dialog?.querySelector("[role=alert]");
  if (place) Object.assign(place, { hidden: false, textContent: problem });
  say(problem, true);
}

// Bring into view what matters in each pane that is too long for the screen.
function shown() {
  const { dataset } = card();
  say(dataset.said);
  document.getElementById("done").textContent = dataset.done;
  const step = card().querySelector(".step");
  const news = step ?? card().querySelector(".asked, .empty");
  document.getElementById("announced").textContent = news.textContent.slice(0, 400);
  for (const part of workspace.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== (dataset.kind ?? "pair");
  for (const button of workspace.querySelectorAll(".verdicts button")) {
    const what = button.dataset.action ?? button.dataset.open;
    const aboutLast = what === "undo" || what === "why";
    const onStep = what === "edit" || what === "exact";
    button.disabled = aboutLast ? !dataset.last : what !== "help" && (!dataset.token || (!!step && !onStep));
    if (what === "why" && dataset.last.startsWith("answer")) button.disabled = true;
  }
  correction = dataset.kind === "answer" ? new Correction(card(), workspace.dataset) : null;
  fitPanes(card());
  if (scrollY) scrollTo(0, 0);
}

function act(action) {
  const now = performance.now();
  const tooSoon = now - lastPress < DOUBLE_PRESS_MS && !["undo", "corrected"].includes(action);
  if (tooSoon) return say("That key came too soon to count. This card is still open.", true);
  if (sending) return;
  lastPress = now;
  const { warning, values } = correction?.before(action) ?? {};
  if (warning) return say(warning, true);
  send({ ...values, action, card: action === "undo" ? card().dataset.last : card().dataset.token });
}

async function open(name) {
  if (sending) return;
  const dialog = document.getElementById(name);
  const form = dialog.querySelector("form");
  // What was typed for this card is still there after Esc.
  const fresh = form && form.dataset.screen !== card().dataset.card;
  if (form) Object.assign(form.dataset, { token: card().dataset.token, screen: card().dataset.card });
  for (const alert of dialog.querySelectorAll("[role=alert]")) alert.hidden = true;
  if (fresh) form.reset();
  for (const source of card().querySelectorAll("template[data-exact]")) {
    const side = source.dataset.exact;
    if (name === "exact") dialog.querySelector(`[data-exact=${side}]`).textContent = source.content.textContent;
    if (name === "edit" && fresh) form.elements[side].value = source.dataset.editable;
  }
  if (name === "why" || name === "exact") {
    const [url, token] = name === "why" ? [workspace.dataset.why, card().dataset.last] : [workspace.dataset.prompt, card().dataset.token];
    sending = true;
    const reply = await request(url, { card: token });
    sending = false;
    if (reply.status !== 200) return say(reply.status === 409 ? reply.text : "That didn't work.", true);
    if (name === "why") dialog.innerHTML = reply.text;
    else dialog.querySelector("[data-exact=prompt]").textContent = reply.text;
  }
  dialog.showModal();
  if (name !== "why") return;
  fitPanes(dialog.querySelector(".card"));
  dialog.querySelector("select").focus();
}

workspace.addEventListener("click", ({ target, detail: clicks }) => {
  if (clicks) target.closest("button")?.blur(); // or Enter would press it again, on the next card
  const { action, open: dialog, close, retype } = target.closest("button")?.dataset ?? {};
  if (action) act(action);
  else if (retype !== undefined) correction.box.focus();
  else if (dialog) open(dialog);
  else if (close !== undefined) target.closest("dialog").close();
});

workspace.addEventListener("submit", (event) => {
  const { send: action, token } = event.target.dataset;
  if (!action) return;
  event.preventDefault();
  lastPress = performance.now();
  if (!sending) send({ ...Object.fromEntries(new FormData(event.target)), action, card: token });
});

// The focus would otherwise stay in a closed dialog's text box for a moment, and swallow the next key.
workspace.addEventListener("close", () => document.activeElement.closest("dialog") && document.activeElement.blur(), true);

document.addEventListener("keydown", (event) => {
  const dialog = document.querySelector("dialog[open]");
  // By position too, so that the keys work under any keyboard layout.
  const typed = event.key.toLowerCase();
  const key = /^[a-z0-9?]$/.test(typed) ? typed : event.code.replace(/^(Key|Digit)/, "").toLowerCase();
  if (dialog) {
    const submits = event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.matches("select"));
    if (submits) event.preventDefault(), dialog.querySelector("form")?.requestSubmit();
    else if (!dialog.querySelector("form") && (key === "t" || key === "?")) dialog.close();
    return;
  }
  if (correction?.pressed(event)) return;
  const hasOwnArrows = event.target.matches(event.shiftKey ? "select" : "select, .card [tabindex]");
  if (/^Arrow(Up|Down)$/.test(event.key) && !hasOwnArrows) return scrollPanes(card(), event);
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const saves = event.key === "Enter" && !event.target.matches("a, summary, button:focus-visible");
  if (event.target.matches("select, input") || !(saves || /^[a-z0-9?]$/.test(key))) return;
  const buttons = workspace.querySelectorAll(`[data-key="${saves ? "enter" : key}"]`);
  const button = [...buttons].find((each) => !each.closest("[hidden]"));
  if (button) event.preventDefault(), button.click();
  else if ("12".includes(key) && card().querySelector(".step")) say("Keep, edit or drop this pair first: K, E or D.", true);
});

// An empty queue may fill again.
setInterval(async () => {
  if (sending || document.hidden || !card().querySelector("[data-empty]") || document.querySelector("dialog[open]")) return;
  sending = true;
  const reply = await nextCard();
  sending = false;
  if (reply.status !== 200) return;
  card().outerHTML = reply.text;
  if (card().dataset.token) shown();
}, 4000);

shown();
const unsent = sessionStorage.getItem(UNSENT);
if (unsent) send(JSON.parse(unsent), true);
