// The pixel art. Each picture becomes a CSS variable of its name, such as --yellow-disc.

import { facts } from "./facts.js";

const INKS = {
  k: "#14122b", w: "#ffffff", o: "#ff8c1a", g: "#4be38a", s: "#c3cbe8", S: "#7c85b3",
  y: "#ffd23f", Y: "#d99114", l: "#fff3b0", r: "#ff4d5e", R: "#b51f45", p: "#ffb0b0",
  b: "#2f5bff", B: "#1b34b0", c: "#6d92ff",
};
// As on the panel: a sky-blue second player in a grey frame.
const PALETTES = {
  colour_blind: { r: "#45a6ff", R: "#1c63c4", p: "#bfe2ff", b: "#66667a", c: "#9494a8" },
};

// The two discs differ in their emblem as well as their colour.
const PICTURES = {
  "yellow-disc": `
    ................ ......yyyy...... ....yyllllyy.... ...yllyyyyyyy... ..ylyyyyyyyyyY..
    ..ylyyYYYYyyyY.. .ylyyYYyyYYyyyY. .ylyyYyyyyYyyyY. .ylyyYyyyyYyyyY. .yyyyYYyyYYyyyY.
    ..yyyyYYYYyyyY.. ..yyyyyyyyyyYY.. ...YyyyyyyyYY... ....YYYYYYYY.... ......YYYY......
    ................`,
  "red-disc": `
    ................ ......rrrr...... ....rrpppprr.... ...rpprrrrrrr... ..rprrrrrrrrrR..
    ..rprrrRRrrrrR.. .rprrrRRRRrrrrR. .rprrRRRRRRrrrR. .rprrRRRRRRrrrR. .rrrrrRRRRrrrrR.
    ..rrrrrRRrrrrR.. ..rrrrrrrrrrRR.. ...RrrrrrrrRR... ....RRRRRRRR.... ......RRRR......
    ................`,
  plate: `
    bbbbbbbbbbbbbbbb bbbbbb....bbbbbb bbbb........bbbb bbb..........bbb bb............bb
    bb............bb b..............b b..............b b..............b b..............b
    bb............cb bb............cb bbb..........cbb bbbb........cbbb bbbbcc....ccbbbb
    bbbbbbccccbbbbbb`,
  "yellow-face": `
    ......y.y..... .......y...... ....yyyyyy.... ...yllyyyyy... ..ylyyyyyyyy.. ..yywkyywkyy..
    ..yykkyykkyy.. y.ypyooooypy.y yyyyyyooyyyyyy .YyyyyyyyyyyY. ..YyyllllyyY.. ...YYllllYY...
    ....o....o.... ...ooo..ooo...`,
  "red-face": `
    r.r........r.r r.r........r.r rrr.ww..ww.rrr rrr.wk..kw.rrr .R..wk..kw..R. .R...r..r...R.
    .RRrrrrrrrrRR. ..rpprrrrrrr.. .rprrrrrrrrrr. .rrrkrrrrkrrr. .RrrrkkkkrrrR. ..RRrrrrrrRR..
    .R.RRRRRRRR.R. R..R......R..R`,
  "robot-face": `
    ......rr...... ......rr...... ......SS...... ..ssssssssss.. ..swwssssssS.. r.skkkkkkkkS.r
    rSskggkkggkSSr rSskggkkggkSSr r.skkkkkkkkS.r ..sssssssssS.. ..sskwkwkwsS.. ..SSSSSSSSSS..
    ....rrrrrr.... ..rrrrwwrrrr..`,
  crown: "y...y...y yy.yyy.yy yyyyyyyyy yyryyyryy YYYYYYYYY",
  arrow: "w... ww.. www. wwww www. ww.. w...",
  speaker: "...w...w. ..ww.w..w wwww..w.w wwww..w.w wwww..w.w ..ww.w..w ...w...w.",
  note: "..wwwwww ..wwwwww ..w....w ..w....w ..w....w www..www www..www",
};

function address(picture, inks) {
  const rows = picture.trim().split(/\s+/);
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/(\w)\1*/g)].map(
      ({ 0: run, 1: ink, index: x }) =>
        `<path fill="${inks[ink]}" d="M${x} ${y}h${run.length}v1H${x}z"/>`,
    ),
  );
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${rows[0].length} ${rows.length}" ` +
    `preserveAspectRatio="none" shape-rendering="crispEdges">${runs.join("")}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function installSprites(palette) {
  const inks = { ...INKS, ...PALETTES[palette] };
  for (const [name, picture] of Object.entries({ ...PICTURES, ...facts.creatures })) {
    document.documentElement.style.setProperty(`--${name}`, `url("${address(picture, inks)}")`);
  }
  document.querySelector("link[rel=icon]").href = address(PICTURES["yellow-disc"], inks);
}
