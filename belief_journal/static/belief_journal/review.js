// The review queue's keys. They act only while the focus is in the queue, and on the item that has it.
"use strict";
{
  const queue = document.getElementById("queue");
  const items = [...queue.querySelectorAll(".bj-item")];
  const bulk = document.getElementById("bulk");
  let left = items[0];

  const goTo = (item) => {
    item.focus({ preventScroll: true });
    item.scrollIntoView({ block: "nearest" });
  };

  const isOutOfSight = (item) => {
    const box = item.getBoundingClientRect();
    return box.bottom < 0 || box.top > window.innerHeight;
  };

  queue.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const item = event.target.closest(".bj-item");
    const key = event.key.toLowerCase();
    if (event.target.matches("input[type=text]")) {
      if (key === "escape") item.focus();
      return;
    }
    if (key === "j" || key === "k") {
      const next = items[items.indexOf(item) + (key === "j" ? 1 : -1)];
      if (next) goTo(next);
      else if (key === "j" && !event.repeat) document.querySelector("a[rel=next]")?.click();
      return;
    }
    if (key === "a" && bulk) {
      event.preventDefault();
      left = item;
      bulk.elements.outcome.focus();
      return;
    }
    const scope = key === "u" ? document.getElementById("undo") : item;
    const control = scope?.querySelector(`[data-key="${CSS.escape(key)}"]`);
    // A key that is held down would decide one item after another, unseen.
    if (!control || event.repeat) return;
    event.preventDefault();
    if (scope === item && isOutOfSight(item)) goTo(item);
    else if (control.type === "text") control.focus();
    else control.click();
  });

  bulk?.elements.outcome.addEventListener("keydown", (event) => {
    if (event.key === "Escape") goTo(left);
    if (event.key !== "Enter" || !event.target.value) return;
    event.preventDefault();
    bulk.requestSubmit();
  });

  const all = document.getElementById("select-all");
  if (all) {
    const boxes = [...queue.querySelectorAll("input[form=bulk]")];
    const label = document.getElementById("selected");
    const count = () => {
      const chosen = boxes.filter((box) => box.checked).length;
      all.checked = chosen === boxes.length;
      all.indeterminate = chosen > 0 && !all.checked;
      label.textContent = chosen ? label.dataset.some.replace("%s", chosen) : label.dataset.none;
    };
    all.hidden = false;
    all.addEventListener("change", () => {
      for (const box of boxes) box.checked = all.checked;
      count();
    });
    queue.addEventListener("change", count);
    count();
  }

  history.scrollRestoration = "manual";
  const undecided = queue.querySelector("[data-left]");
  const typed = undecided?.querySelector("input[name=text]");
  const named = items.find((item) => `#${item.id}` === location.hash);
  if (typed?.value) typed.focus();
  else goTo(undecided ?? named ?? queue.firstElementChild);
}
