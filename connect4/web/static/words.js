// How a record is put into words.

export const nameOf = (game, player) => game.playerNames[player] ?? "nobody yet";
export const titleOf = (game) => `${nameOf(game, 1)} v ${nameOf(game, 2)}`;
export const computersTurn = (game) => game.computer && game.computer === game.activePlayer;

export function standing(game) {
  if (game.status === "won") return `${nameOf(game, game.winner)} wins!`;
  if (game.status === "playing") {
    const name = nameOf(game, game.activePlayer);
    return computersTurn(game) ? `${name} is thinking...` : `${name} to move`;
  }
  return {
    draw: "It's a draw",
    waiting: "Waiting for a second player",
    stopped: "Ended unfinished",
    timed_out: "Timed out",
  }[game.status];
}

export function details(game) {
  const count = game.moves.length;
  const parts = [
    game.id === "knob" && "at the knob",
    `${game.cols}x${game.rows}`,
    game.level,
    `${count} ${count === 1 ? "move" : "moves"}`,
    age(game),
  ];
  return parts.filter(Boolean).join(", ");
}

function age(game) {
  if (game.lastUpdate === null) return "";
  const minutes = Math.floor((Date.now() - game.lastUpdate) / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(game.lastUpdate).toLocaleDateString();
}
