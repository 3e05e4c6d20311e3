// @ts-check
// As much of Markdown as it takes to run a page's samples and follow its links.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../../scripts/run.js';

/**
 * Each line, with the language of the fence that it is in.
 * @param {string} page
 */
function linesOf(page) {
  /** @type {string | undefined} */
  let fence;
  return page.split(/\r?\n/).map((text) => {
    const language = /^\s*```(\w*)/.exec(text)?.[1];
    if (language === undefined) return { text, fence };
    fence = fence === undefined ? language : undefined;
    return { text: '', fence };
  });
}

/** @param {string} page */
const proseOf = (page) => linesOf(page).flatMap(({ text, fence }) => (fence === undefined ? [text] : []));

/**
 * The first fence of a page that has `text` in it, for a sample that needs more around it than Node.
 * @param {string} name The page's path in the checkout.
 * @param {string} text
 */
export function sampleIn(name, text) {
  const fences = readFileSync(join(root, name), 'utf8').matchAll(/^```.*\n((?:.*\n)*?)```$/gm);
  const sample = Array.from(fences, ([, code = '']) => code).find((code) => code.includes(text));
  if (sample === undefined) throw new Error(`${name} has no sample with ${text}`);
  return sample;
}

/** @param {string} line */
function withAssertion(line) {
  const [, code, kind, expected] = /^(.+); +\/\/ (=>|throws) (.+)$/.exec(line) ?? [];
  if (kind === '=>') return `$assert.deepEqual((${code}), (${expected}));`;
  if (kind === 'throws') return `await $assert.rejects(async () => ${code}, { name: '${expected}' });`;
  return line.includes('// =>') ? "$assert.fail('write `expression; // => value` on one line');" : line;
}

/**
 * Runs a page's fences of one language as one module, in which each line keeps its number.
 * @param {string} page
 */
export function runSamples(page, { language = 'js', node = process.execPath, cwd = root } = {}) {
  const lines = linesOf(page).map(({ text, fence }) => (fence === language ? withAssertion(text) : ''));
  const input = `import $assert from 'node:assert/strict';${lines.join('\n')}`;
  return spawnSync(node, ['--input-type=module'], { input, cwd, encoding: 'utf8', timeout: 120_000 });
}

/**
 * The targets of a page's relative links and images.
 * @param {string} page
 */
export function linksOf(page) {
  const prose = proseOf(page).map((line) => line.replaceAll(/`[^`]*`/g, ''));
  const links = prose.join('\n').matchAll(/(?:\]\(|^\[.+\]: |\b(?:src|href)=")([^\s)"]+)/gm);
  return Array.from(links, ([, target = '']) => target).filter((target) => !/^[a-z]+:/.test(target));
}

/**
 * The anchors that GitHub gives a page's headings.
 * @param {string} page
 */
function anchorsOf(page) {
  const headings = proseOf(page).flatMap((line) => /^#+ (.+)/.exec(line)?.[1]?.toLowerCase() ?? []);
  return headings.map((heading) => heading.replaceAll(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-'));
}

/**
 * The README of a checkout or of an installed package, and the pages in its docs and examples.
 * @param {string} folder
 */
export function pagesIn(folder) {
  const under = (/** @type {string} */ part) => readdirSync(join(folder, part)).map((name) => join(part, name));
  const readmes = ['.', 'examples', ...under('examples')].map((part) => join(part, 'README.md'));
  const pages = [...readmes, ...under('docs'), ...under('docs/guides')];
  return pages.filter((page) => page.endsWith('.md') && existsSync(join(folder, page)));
}

/**
 * @param {string} folder
 * @param {string} page
 */
export function brokenLinks(folder, page, links = linksOf(readFileSync(join(folder, page), 'utf8'))) {
  return links.filter((link) => {
    const [file = '', anchor] = link.split('#').map(decodeURIComponent);
    const path = join(folder, file === '' ? page : join(dirname(page), file));
    if (!existsSync(path)) return true;
    return anchor !== undefined && path.endsWith('.md') && !anchorsOf(readFileSync(path, 'utf8')).includes(anchor);
  });
}

/**
 * The files that a page shows, and the commands of its `console` fences with their output, in order.
 * @param {string} page
 * @returns {({ file: string, text: string } | { command: string, output: string })[]}
 */
export function sessionOf(page) {
  return Array.from(page.matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```$/gms), ([, language, file, text = '']) => {
    if (file !== undefined) return [{ file, text }];
    const runs = language === 'console' ? text.matchAll(/^\$ (.+)\n((?:(?!\$ ).*\n)*)/gm) : [];
    return Array.from(runs, ([, command = '', output = '']) => ({ command, output }));
  }).flat();
}
