// The second half of a double click, which would land on whatever the first half has put there.

const WINDOW_MILLISECONDS = 500;
const MOUSE_PIXELS = 8;
const FINGER_PIXELS = 24;
/** Controls that are meant to be pressed in quick succession, or that the browser clicks for a label. */
const REPEATABLE = ".board-buttons, .board-pointer, [data-button=next], #transport, #editor, input, select, label";

let last = { time: -Infinity, x: 0, y: 0 };

/**
 * Whether a press repeats the last one too soon. One that does not is remembered.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function isEcho(event) {
  const pointed = event instanceof MouseEvent && event.detail > 0;
  const press = { time: event.timeStamp, x: pointed ? event.clientX : -1000, y: pointed ? event.clientY : -1000 };
  const reach = event instanceof PointerEvent && event.pointerType === "touch" ? FINGER_PIXELS : MOUSE_PIXELS;
  // A count of 2 is a double click by the system's own setting, which may be slower.
  const soon = press.time - last.time < WINDOW_MILLISECONDS || (pointed && event.detail === 2);
  if (soon && Math.hypot(press.x - last.x, press.y - last.y) <= reach) return true;
  last = press;
  return false;
}

/** @param {Event} event */
const isGuarded = (event) => event.isTrusted && !(event.target instanceof Element && event.target.closest(REPEATABLE));

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** A double click, a double tap and a held Enter each count once, anywhere on the page. */
export function ignoreEchoes() {
  window.addEventListener("click", (event) => isGuarded(event) && isEcho(event) && swallow(event), { capture: true });
  /** @param {KeyboardEvent} event */
  const held = (event) => event.key === "Enter" && event.repeat && isGuarded(event) && swallow(event);
  window.addEventListener("keydown", held, { capture: true });
}
