import type { Plugin, Rolldown } from 'vite';

interface Patch {
  name: string;
  filter: Rolldown.HookFilter;
  enforce?: Plugin['enforce'];
  change(this: Rolldown.PluginContext, code: string, id: string): string;
}

/** Rewrites others' code in a build. An update can leave a patch with nothing to match, and that fails the build. */
export function patch({ name, filter, enforce, change }: Patch): Plugin {
  let matched = false;
  return {
    name,
    enforce,
    apply: 'build',
    transform: {
      filter,
      handler(code, id) {
        const changed = change.call(this, code, id);
        matched ||= changed !== code;
        return changed;
      },
    },
    buildEnd(error) {
      if (!error && !matched) this.error(`the patch "${name}" matched nothing; fix it or remove it`);
    },
  };
}
