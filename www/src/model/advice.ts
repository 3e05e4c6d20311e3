// The library's advice is for someone who writes code. This rewords it for what the page offers.

const REWORDINGS: [RegExp, string][] = [
  [/, or use (`coerce`|the `coerce` option)$/, ''],
  [/^use the option `coerce`$/, 'compare it with a number, and send it as one'],
  [/^(shorten|flatten) it, or raise `limits\.\w+`$/, '$1 it'],
  [/raise `maxSteps`, or narrow/, 'simplify the selectors, or narrow'],
  [/^pass a body second, as in `[^`]+`; or/, 'give the message a `body`, or'],
  [/set the scope to MessageBody$/, 'choose the syntax SNS body'],
  [/set the scope to MessageAttributes$/, 'choose the syntax SNS'],
  [/compile the text with `Selector\.where`.*$/, 'choose the syntax Where'],
  [/^pass its `Message` as the body$/, 'paste only what its `Message` holds'],
  [/^pass its (`[^`]+`)( through `\w+`)?$/, 'paste only its $1, as names with plain values'],
  [/^pass (it|the \w+) through `\w+`$/, 'paste only the headers, as names with plain values'],
  [/say so in the option `types` of `snsAttributes`$/, 'give it as a JSON array'],
  [/: pass values through the `selector` template$/, ': write the value itself'],
  [/^decode it to text first, .*$/, 'write it as a string'],
  [/^parse JSON text first$/, 'write an object, such as `{"properties": {"region": {"type": "string"}}}`'],
  [/^write `\{ type: 'object', .*`$/, 'write `{"type": "object", "properties": {…}, "required": […]}`'],
  [/^write `\{ type: 'string' }`/, 'write `{"type": "string"}`'],
];

export function forThePage<Advice extends string | undefined>(advice: Advice): Advice {
  return REWORDINGS.reduce((text, [pattern, words]) => text?.replace(pattern, words) as Advice, advice);
}
