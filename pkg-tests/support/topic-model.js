// The rules of docs/topics.md as a plain recursion, and small worlds of patterns and topics.

/** Each protocol's separator, its wildcard for one word, and that for many. */
export const SIGNS = { amqp: '.*#', mqtt: '/+#', nats: '.*>' };
export const PROTOCOLS = Object.keys(SIGNS);

export function topicTruth(protocol, pattern, topic) {
  const [separator, one, many] = SIGNS[protocol];
  const [wanted, given] = [pattern, topic].map((text) => (text === '' ? [] : text.split(separator)));
  if (protocol !== 'amqp' && topic === '') return false;
  if (protocol === 'nats' && given.includes('')) return false;
  if (protocol === 'mqtt' && topic.startsWith('$') && [one, many].includes(wanted[0])) return false;
  const fits = ([word, ...rest], words) => {
    if (word === undefined) return words.length === 0;
    if (word !== many) return words.length > 0 && (word === one || word === words[0]) && fits(rest, words.slice(1));
    return [...words.keys(), words.length].some(
      (taken) => (taken > 0 || protocol !== 'nats') && fits(rest, words.slice(taken)),
    );
  };
  return fits(wanted, given);
}

/** Every way to join up to `most` of these words. */
export function allJoined(words, most, separator) {
  const lists = [[]];
  for (const list of lists) if (list.length < most) lists.push(...words.map((word) => [...list, word]));
  return [...new Set(lists.slice(1).map((list) => list.join(separator)))];
}

/** The valid patterns of up to `most` words, from these literals and the wildcards. */
export function allPatterns(protocol, literals, most) {
  const [separator, one, many] = SIGNS[protocol];
  const words = [...literals.filter((word) => word !== '' || protocol !== 'nats'), one, many];
  const isValid = (pattern) => protocol === 'amqp' || (pattern !== '' && !pattern.slice(0, -1).includes(many));
  return allJoined(words, most, separator).filter(isValid);
}
