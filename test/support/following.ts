import { parseDelta } from '../../src/experiment/delta.ts';
import { PARZEN } from './cli.ts';
import { serving } from './server.ts';

/** Starts `parzen FILE`, and keeps a copy of its study as the page does: from the updates alone. */
export async function following(file: string, ...flags: string[]) {
  const { url, said } = await serving(process.execPath, PARZEN, file, '--port', '0', ...flags);
  const follower = {
    said,
    /** Every answer so far. */
    heard: '',
    experiment: undefined,
    update: undefined,
    async get(path: string) {
      const address = new URL(path, url);
      address.searchParams.set('token', url.searchParams.get('token'));
      const response = await fetch(address);
      const text = await response.text();
      follower.heard += text;
      return { status: response.status, body: JSON.parse(text) };
    },
    async catchUp() {
      const { body } = await follower.get(`updates.json?since=${follower.update?.revision ?? ''}`);
      follower.update = body;
      if (body.delta) follower.experiment = parseDelta(follower.experiment?.trials ?? [], body.delta);
      return { ...body, trials: follower.experiment?.trials.length };
    },
  };
  return follower;
}
