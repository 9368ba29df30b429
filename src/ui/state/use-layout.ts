import { useSyncExternalStore } from 'react';

/** `medium` is a tablet or a notebook's cell. The stylesheets break at the same widths. */
export type Layout = 'phone' | 'medium' | 'wide';

function onResize(changed: () => void): () => void {
  addEventListener('resize', changed);
  return () => removeEventListener('resize', changed);
}

const PHONE = matchMedia('(max-width: 700px)');
const MEDIUM = matchMedia('(max-width: 1100px)');

/** For what has another place, and not just another look, in a narrow window. */
export const useLayout = (): Layout =>
  useSyncExternalStore(onResize, () => (PHONE.matches ? 'phone' : MEDIUM.matches ? 'medium' : 'wide'));
