// The page's own labels, by language.

export const catalogues = await (await fetch("words.json")).json();
