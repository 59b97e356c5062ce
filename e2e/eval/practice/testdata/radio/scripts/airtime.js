// Plays are rows of data/plays.csv, as parseCsv returns them.
export function totalSeconds(plays) {
  return plays.reduce((sum, play) => sum + play.seconds, 0);
}

export function playsOf(plays, artist) {
  return plays.filter((play) => play.artist === artist);
}
