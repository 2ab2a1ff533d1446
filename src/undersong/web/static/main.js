/** Builds the player and its views, and redraws them with every change. */

import { Mixer } from "./audio/mixer.js";
import { Player } from "./player.js";
import { breaksView } from "./view/breaks.js";
import { controlsView } from "./view/controls.js";
import { coverView } from "./view/cover.js";
import { focusView } from "./view/focus.js";
import { libraryView } from "./view/library.js";
import { mediaSessionView } from "./view/media-session.js";
import { messagesView, showError } from "./view/messages.js";
import { modesView } from "./view/modes.js";
import { Question } from "./view/question.js";
import { bindReport } from "./view/report.js";
import { sensingView } from "./view/sensing.js";
import { bindShortcuts } from "./view/shortcuts.js";
import { timelineView } from "./view/timeline.js";
import { trackView } from "./view/track.js";
import { Volume } from "./view/volume.js";

const mixer = new Mixer();
const player = new Player(mixer, { onChange: draw, onError: showError });

const question = new Question(player);
const drawMessages = messagesView(player);
const stateViews = [
  trackView(),
  coverView(),
  timelineView(player),
  controlsView(player),
  focusView(player),
  modesView(player),
  breaksView(player),
  sensingView(player),
  question.view,
  libraryView(player),
  mediaSessionView(player),
];

function draw() {
  drawMessages();
  const { state } = player.connection;
  if (state) for (const drawView of stateViews) drawView(state);
}

bindShortcuts(player, new Volume(mixer), question);
bindReport();
player.start();

// The cookie has taken over from the link's secret, which would show in a shared screen.
const address = new URL(location.href);
for (const secret of ["token", "ticket"]) address.searchParams.delete(secret);
history.replaceState(null, "", address);

// A page restored from the back-forward cache has a stale session and a spent name.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
