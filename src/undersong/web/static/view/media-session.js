/** The system's media keys, and its own display of what is playing. */

import { SEEK_STEP_S } from "../panels/shortcuts/panel.js";
import { coverUrl } from "../session/api.js";
import { whenChanged } from "./dom.js";
import { titleOf } from "./words.js";

/** @import { Player } from "../player.js" */
/** @import { Track } from "../session/state.js" */
/** @import { View } from "./dom.js" */

/**
 * @param {Player} player
 * @returns {View}
 */
export function mediaSessionView(player) {
  const session = navigator.mediaSession;
  if (!session) return () => {};

  /** @type {[MediaSessionAction, MediaSessionActionHandler][]} */
  const keys = [
    ["play", () => player.play()],
    ["pause", () => player.pause()],
    ["stop", () => player.pause()],
    ["nexttrack", () => player.skip()],
    ["previoustrack", () => player.previous()],
    ["seekto", ({ seekTime }) => player.seekTo(seekTime ?? 0)],
    ["seekforward", ({ seekOffset }) => player.seekBy(seekOffset ?? SEEK_STEP_S)],
    ["seekbackward", ({ seekOffset }) => player.seekBy(-(seekOffset ?? SEEK_STEP_S))],
  ];
  for (const [action, handler] of keys) session.setActionHandler(action, handler);

  const showTrack = whenChanged((/** @type {Track | null} */ track) => {
    session.metadata =
      track &&
      new MediaMetadata({
        title: titleOf(track),
        artist: track.artist ?? "",
        album: track.album ?? "",
        artwork: [{ src: coverUrl(track) }],
      });
  });

  return ({ now, position_s }) => {
    const track = now && player.place === "here" ? now.track : null;
    showTrack(track);
    if (track) {
      const duration = track.duration_s;
      session.playbackState = player.playing ? "playing" : "paused";
      session.setPositionState({ duration, position: Math.min(position_s, duration) });
    } else {
      session.playbackState = "none";
      session.setPositionState();
    }
  };
}
