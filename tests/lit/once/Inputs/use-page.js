// Uses a page of wavefold-report as a reader would, and replaces it with what the reader saw.
const seen = [];
const visible = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
const note = step => seen.push(`${step}: ${visible("tbody button").map(b => b.textContent).join("; ")}.`);
const click = text => visible("button, summary").find(b => b.textContent === text).click();
function enter(selector, value, event) {
  const control = document.querySelector(selector);
  control.value = value;
  control.dispatchEvent(new Event(event));
}

note("at first");
visible(".template button")[0].click();
note("unfolded");
click("LDS");
note("by LDS");
click("LDS");
note("reversed");
enter("input", "SWAPS<1 gfx900", "input");
note("filtered");
enter("input", "", "input");
enter("select", "regressed", "change");
note("regressed");
enter("select", "", "change");
for (const text of ["once", "Assembly"]) {
  click(text);
  seen.push(`after ${text}: ${visible("li").map(e => e.textContent.trim())}, ${visible("pre").length} listings`);
}
document.body.textContent = seen.join("\n");
