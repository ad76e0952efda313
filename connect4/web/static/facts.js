// What the server knows before it has asked the board: its limits, rules and addresses.

export const facts = await (await fetch("/static/facts.json")).json();

export const isSolved = (rules) => facts.rules[rules].isSolved;
/** Whether the computer can play this game, and so give a hint. */
export const fitsPanel = (game) => game.cols <= facts.panel.cols && game.rows <= facts.panel.rows;
/** Whether there are proofs, an analysis and a review for this game. */
export const coaches = (game) => fitsPanel(game) && isSolved(game.rules);
