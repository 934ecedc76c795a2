// A clock that a test can move on, or stop. It is AHEAD_MS ahead when the page loads.

const real = { now: Date.now, set: setTimeout.bind(window), clear: clearTimeout.bind(window) };
const timers = new Map();
let aheadMs = AHEAD_MS;
let stoppedAt = null;
let lastId = 0;
let alarm;

const now = () => (stoppedAt ?? real.now()) + aheadMs;
const soonest = () => [...timers.values()].sort((a, b) => a.due - b.due)[0];

function fire(timer) {
  if (timer.repeats) timer.due = now() + timer.ms;
  else timers.delete(timer.id);
  setAlarm();
  timer.run();
}

function setAlarm() {
  real.clear(alarm);
  const timer = soonest();
  if (timer && stoppedAt === null) alarm = real.set(() => fire(timer), timer.due - now());
}

const starter =
  (repeats) =>
  (run, ms = 0) => {
    timers.set(++lastId, { id: lastId, run, ms, repeats, due: now() + ms });
    setAlarm();
    return lastId;
  };

Date.now = now;
window.setTimeout = starter(false);
window.setInterval = starter(true);
window.clearTimeout = window.clearInterval = (id) => {
  timers.delete(id);
  setAlarm();
};

window.clock = {
  stop() {
    stoppedAt = real.now();
    setAlarm();
  },
  /** Every timer fires as often as it would. */
  async runFor(ms) {
    const end = now() + ms;
    for (let timer; (timer = soonest())?.due <= end; ) {
      aheadMs += Math.max(0, timer.due - now());
      fire(timer);
      await new Promise((resolve) => real.set(resolve));
    }
    this.sleepFor(Math.max(0, end - now()));
  },
  /** As a device that was asleep. Each timer that is overdue fires once. */
  sleepFor(ms) {
    aheadMs += ms;
    setAlarm();
  },
};
