// Chip tunes. In a score each word is one step: a note, "-" to hold it, or "." for a rest.

import { inBrowser } from "./memory.js";

const EFFECTS = {
  move1: [0.05, "E5 B5 -"],
  move2: [0.05, "A4 D4 -"],
  refused: [0.07, "D3 . C#3 -"],
  win: [0.09, "G4 C5 D5 G5 - D5 G5 A5 B5 - A5 B5 D6 - - -", "G3 - - B3 - - C4 - D4 - - - G4 - - -"],
  draw: [0.15, "E5 D5 E5 - C5 B4 C5 - A4 - - -", "A3 - - - F3 - - - D3 - - -"],
};
const MUSIC_STEP_S = 0.21;
const MELODY = `
  E5 . G5 E5 D5 - C5 .   A4 . C5 E5 D5 - - .   F5 . A5 F5 E5 - D5 .   B4 D5 G5 - F5 E5 D5 .
  E5 . G5 E5 C6 - B5 .   A5 . E5 A5 G5 - E5 .  F5 E5 D5 F5 E5 D5 B4 D5  C5 - - . G4 . C5 .`;
const BASS = `
  C3 . G3 . C3 . G3 .    A2 . E3 . A2 . E3 .   D3 . A3 . D3 . A3 .    G2 . D3 . G2 . B2 .
  C3 . G3 . E3 . G3 .    A2 . E3 . C3 . E3 .   F2 . C3 . G2 . D3 .    C3 . G2 . C3 - - .`;

const on = { sounds: inBrowser.get("sounds") ?? true, music: inBrowser.get("music") ?? false };
let audio; // a browser allows it only after a click or a key
let music;

function hertz(note) {
  const semitone = "C D EF G A B".indexOf(note[0]) + note.includes("#") + 12 * note.at(-1);
  return 440 * 2 ** ((semitone - 57) / 12);
}

/** Returns the time at which the score ends. */
function perform(score, type, volume, stepS, startS, output) {
  const steps = score.trim().split(/\s+/);
  steps.forEach((note, at) => {
    if (note === "-" || note === ".") return;
    let length = 1;
    while (steps[at + length] === "-") length++;
    const [from, to] = [startS + at * stepS, startS + (at + length) * stepS];
    const oscillator = new OscillatorNode(audio, { type, frequency: hertz(note) });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(volume, from);
    envelope.gain.linearRampToValueAtTime(volume * 0.6, to - 0.015);
    envelope.gain.linearRampToValueAtTime(0, to);
    oscillator.connect(envelope).connect(output);
    oscillator.start(from);
    oscillator.stop(to);
  });
  return startS + steps.length * stepS;
}

export function sound(name) {
  if (!on.sounds || !audio) return;
  const [stepS, melody, bass] = EFFECTS[name];
  perform(melody, "square", 0.06, stepS, audio.currentTime, audio.destination);
  if (bass) perform(bass, "triangle", 0.16, stepS, audio.currentTime, audio.destination);
}

function updateMusic() {
  const wanted = on.music && audio && !document.hidden;
  if (music && !wanted) {
    clearTimeout(music.timer);
    music.output.disconnect();
    music = null;
  } else if (wanted && !music) {
    music = { output: new GainNode(audio) };
    music.output.connect(audio.destination);
    const round = (startS) => {
      perform(BASS, "triangle", 0.08, MUSIC_STEP_S, startS, music.output);
      const endS = perform(MELODY, "square", 0.018, MUSIC_STEP_S, startS, music.output);
      music.timer = setTimeout(round, (endS - audio.currentTime - 1) * 1000, endS);
    };
    round(audio.currentTime + 0.05);
  }
}

export function connectSwitches() {
  for (const name of Object.keys(on)) {
    const button = document.getElementById(name);
    button.ariaChecked = on[name];
    button.onclick = () => {
      button.ariaChecked = on[name] = !on[name];
      inBrowser.set(name, on[name]);
    };
  }
  const wake = () => {
    audio ??= new AudioContext();
    audio.resume();
    updateMusic();
  };
  addEventListener("click", wake);
  addEventListener("keydown", wake);
  document.addEventListener("visibilitychange", updateMusic);
}
