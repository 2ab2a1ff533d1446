/** A simulated listener, who hears each track in two leaps. It runs before the player does. */

/** In tracks. No two share a factor, so that in time each act meets every other. */
const EVERY = { skip: 7, keep: 11, overlap: 13, seek: 17, pause: 19, panel: 23, album: 199 };
/** Long enough for the page to fetch its copy of the track. */
const FIRST_LEAP_S = 3;
/** The next track starts a second before this one's end, at an alarm that must have time to ring. */
const BEFORE_OVERLAP_S = 1.2;
/** A leap to the very end of what is held would leave nothing to play. */
const TAPE_MARGIN_S = 0.3;
/** The keys of the history, the albums, the map, the situation and the settings. */
const PANELS = "havo,";

const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const isTape = (element) => element.src.startsWith("blob:");
const next = (element, type) =>
  new Promise((resolve) => element.addEventListener(type, resolve, { once: true }));

let [heard, lastEntry, voice] = [0, null, null];
let [onHeard, goOn] = [() => {}, () => {}];
let limit = 0;

/**
 * Resolves once so many tracks have sounded, and the last one then plays at its own pace. If none
 * comes for too long, it resolves to how things stand, and skips.
 */
window.listenUntil = (track, patience_s) =>
  new Promise((resolve) => {
    let timer;
    const giveUp = async () => {
      const session = await (await send("api/session")).json();
      const { src, currentTime, paused, readyState, seeking } = voice ?? {};
      const facts = ["paused", "position_s", "ending", "output", "now", "track", "path", "why"];
      const element = JSON.stringify({ src, currentTime, paused, readyState, seeking });
      const { textContent } = document.getElementById("status-text");
      press("s");
      resolve(`Stalled after ${heard}: ${JSON.stringify(session, facts)} ${element} ${textContent}`);
    };
    onHeard = () => {
      clearTimeout(timer);
      if (heard >= track) resolve();
      else timer = setTimeout(giveUp, 1000 * patience_s);
    };
    limit = track;
    onHeard();
    goOn();
  });

const { play } = HTMLMediaElement.prototype;
HTMLMediaElement.prototype.play = function () {
  voice = this;
  return play.call(this).then(() => {
    if (this.currentTime < FIRST_LEAP_S) this.currentTime += FIRST_LEAP_S;
  });
};

// Once a track's progress is answered, the server has it too, so that a press cannot miss it.
const send = window.fetch;
window.fetch = async (url, init) => {
  const answer = await send(url, init);
  const { entry } = url.startsWith("api/session/progress") ? JSON.parse(init.body) : {};
  // After a Keep at a track's very end, one that was planned before may sound for a moment.
  if (entry && entry !== lastEntry && entry === (await answer.clone().json()).now?.id) {
    lastEntry = entry;
    onHeard(++heard);
    hear(voice, heard);
  }
  return answer;
};

async function hear(element, track) {
  const isDue = (act) => track % EVERY[act] === 0;
  if (track >= limit) {
    await new Promise((resolve) => {
      goOn = resolve;
    });
  }
  if (track % EVERY.panel === 2) document.querySelector("dialog[open]")?.close();
  if (isDue("panel")) press(PANELS[track % PANELS.length]);
  if (isDue("album")) await queueAlbum(track);
  if (isDue("keep")) press("k");
  if (isDue("skip")) return press("s");
  if (isDue("pause")) {
    press(" ");
    await next(element, "pause");
    press(" ");
    await next(element, "playing");
  }
  if (isDue("seek")) {
    press("ArrowRight");
    await next(element, "seeking");
    await next(element, "seeked");
  }
  const end_s = LENGTH_S - (isDue("overlap") ? BEFORE_OVERLAP_S : 0);
  await runTo(element, track, isTape(element) ? nextOnTape(element) : end_s);
}

/** An album is one stream. Going further, the page would pass tracks before they were acted on. */
const nextOnTape = ({ currentTime }) =>
  LENGTH_S * (Math.floor((currentTime + 1) / LENGTH_S) + 1) + FIRST_LEAP_S;

/**
 * It can take several leaps. The page holds only a stretch of an album, and it takes a transcoding
 * when Chromium cannot seek to one of a FLAC's last frames. The element may go to another track
 * meanwhile. One that has run out stays paused if it is moved, which the page takes for a pause.
 */
async function runTo(element, track, goal_s) {
  const [address] = element.src.split("?");
  while (heard === track && element.src.startsWith(address)) {
    const { buffered, currentTime, paused } = element;
    const held_s = buffered.length && buffered.end(buffered.length - 1);
    const to_s = isTape(element) ? Math.min(goal_s, held_s - TAPE_MARGIN_S) : goal_s;
    if (!paused && to_s - currentTime > 1) element.currentTime = to_s;
    await next(element, "timeupdate");
  }
}

async function queueAlbum(track) {
  const { ask } = await import(new URL("session/api.js", document.querySelector("script[src]").src));
  const query = { offset: Math.floor(track / EVERY.album), limit: 1 };
  const [{ id }] = (await ask("albums", { query })).items;
  const { tracks } = await ask(`albums/${id}`);
  await ask("queue", { body: { tracks: tracks.items.map(({ id }) => id), gapless: true } });
}
