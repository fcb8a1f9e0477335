/** As h:mm:ss. */
export function clock(seconds: number): string {
  const minutesAndSeconds = new Date(seconds * 1000).toISOString().slice(14, 19);
  return `${Math.floor(seconds / 3600)}:${minutesAndSeconds}`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function capitalised(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
