/** Runs before the player, and lets a test hear what the page sends to the loudspeakers. */

const elements = new Set();
/** How far a track had come each time that another started over it. */
const overlaps = [];
const { play } = HTMLMediaElement.prototype;
HTMLMediaElement.prototype.play = function () {
  for (const other of elements) {
    if (other !== this && !other.paused) overlaps.push(other.currentTime);
  }
  elements.add(this);
  const started = play.call(this);
  started.catch((error) => console.debug(error.name));
  return started;
};

/** Every element that has a place in the graph, whether or not it has played. */
const channels = [];
const { createMediaElementSource } = AudioContext.prototype;
AudioContext.prototype.createMediaElementSource = function (element) {
  channels.push(element);
  return createMediaElementSource.call(this, element);
};

let meter;
/** For each node, the last that was connected to it. */
const sources = new Map();
const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (target) {
  sources.set(target, this);
  if (target instanceof AudioDestinationNode) {
    meter = new AnalyserNode(this.context, { fftSize: 8192 });
    connect.call(this, meter);
  }
  return connect.call(this, target);
};

/** Whether each address of a blob or a stream is still held, and with it what it names. */
const addresses = new Map();
const { createObjectURL, revokeObjectURL } = URL;
URL.createObjectURL = (object) => {
  const address = createObjectURL(object);
  addresses.set(address, true);
  return address;
};
URL.revokeObjectURL = (address) => {
  if (addresses.has(address)) addresses.set(address, false);
  revokeObjectURL(address);
};

const mediaKeys = {};
const { setActionHandler } = MediaSession.prototype;
MediaSession.prototype.setActionHandler = function (action, handler) {
  mediaKeys[action] = handler;
  setActionHandler.call(this, action, handler);
};

/** The left channel, as it was sent. */
let recording = [];
async function record() {
  const outlet = new MediaStreamAudioDestinationNode(meter.context);
  connect.call(sources.get(meter.context.destination), outlet);
  const [track] = outlet.stream.getAudioTracks();
  const frames = new MediaStreamTrackProcessor({ track, maxBufferSize: 10_000 });
  recording = [];
  for await (const frame of frames.readable) {
    recording.push(new Float32Array(frame.numberOfFrames));
    frame.copyTo(recording.at(-1), { planeIndex: 0, format: "f32-planar" });
    frame.close();
  }
}

window.probe = {
  record: () => void record(),
  recordedSound: () =>
    recording.reduce((sum, part) => sum + (part.some(Boolean) ? part.length : 0), 0) /
    meter.context.sampleRate,
  async recorded() {
    const bytes = new Uint8Array(await new Blob(recording).arrayBuffer());
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    return [btoa(text), meter.context.sampleRate];
  },
  mediaKeys,
  overlaps,
  addresses: () => [...addresses.values()],
  elements: () => elements.size,
  loaded: () => channels.filter((x) => x.readyState === x.HAVE_ENOUGH_DATA && !x.seeking).length,
  /** The most seconds of sound that any element has ready. */
  ready: () =>
    Math.max(
      ...channels.map(({ buffered: all, currentTime }) =>
        all.length ? all.end(all.length - 1) - currentTime : 0,
      ),
    ),
  voices: () =>
    [...elements]
      .filter((element) => !element.paused)
      .map((element) => ({ url: element.src, position_s: element.currentTime })),
  /** The gain that lies before the volume's. */
  fade: () => sources.get(sources.get(meter.context.destination)).gain.value,
  peak() {
    if (meter?.context.state !== "running") return 0;
    const samples = new Float32Array(meter.fftSize);
    meter.getFloatTimeDomainData(samples);
    return Math.max(...samples.map(Math.abs));
  },
};
