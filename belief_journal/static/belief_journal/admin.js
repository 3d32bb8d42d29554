// Conveniences only: every page works without them.
"use strict";

// A time is typed as text, so that a link can carry an exact instant. This adds a calendar.
for (const field of document.querySelectorAll("input[data-calendar]")) {
  if (!("showPicker" in HTMLInputElement.prototype)) break;
  const picker = Object.assign(document.createElement("input"), { type: "date", className: "bj-picker" });
  const button = Object.assign(document.createElement("button"), { type: "button", className: "bj-calendar" });
  button.textContent = "▾";
  button.setAttribute("aria-label", field.dataset.calendar);
  button.addEventListener("click", () => picker.showPicker());
  picker.addEventListener("change", () => {
    field.value = picker.value;
    field.focus();
  });
  field.after(button, picker);
}

for (const text of document.querySelectorAll("[data-copy]")) {
  if (!navigator.clipboard) break;
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.textContent = text.dataset.copy;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = text.dataset.copied;
  });
  const line = document.createElement("p");
  line.append(button);
  text.after(line);
}

// A receipt is posted, so Back would lose it. The fragment keeps it, and reaches no server's log.
const receiptForm = document.getElementById("receipt-form");
if (receiptForm) {
  const field = receiptForm.elements.receipt;
  if ("shown" in receiptForm.dataset) {
    history.replaceState(null, "", `#${field.value.replace(/\s/g, "")}`);
  } else if (location.hash.length > 1 && !field.defaultValue) {
    field.value = location.hash.slice(1);
    receiptForm.action = location.pathname;
    receiptForm.submit();
  }
}

document.querySelector("[aria-invalid=true]")?.focus();

// A second click or key, before the next page has come, must not post again.
let posting = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (posting) event.preventDefault();
  posting = true;
  setTimeout(() => (posting = false), 5000);
});
window.addEventListener("pageshow", () => (posting = false));
