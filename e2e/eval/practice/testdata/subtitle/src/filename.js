export function subtitleName(title, language) {
  return `${title}.${language}.srt`;
}
