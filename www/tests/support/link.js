import { deflateSync } from 'node:zlib';

/** Made as the manual says, with none of the site's code. */
export const fragmentOf = (workspace, version = 1) =>
  `v${version}.${deflateSync(JSON.stringify(workspace)).toString('base64url')}`;

export const jsonLines = (messages) => messages.map((message) => JSON.stringify(message)).join('\n');
