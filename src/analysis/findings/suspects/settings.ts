// Which setting of which library a parameter is, as far as its name, its neighbours and any pasted code show.

import { own } from '../../../core/records.ts';
import { wordsOf } from '../../../core/space/library-limits.ts';
import {
  GREEK_MAGNITUDES,
  LIBRARIES,
  type Library,
  MAGNITUDES,
  OTHER_LIBRARIES,
  type Use,
} from '../../../core/space/library-rules.ts';
import type { Parameter, Value } from '../../../core/space/parameter.ts';
import { isText } from '../../../core/space/value.ts';

export interface Setting {
  name: string;
  /** The library's name for it: `max_depth` for `model__max_depth`. */
  key: string;
  /** The rest of its name, which tells one model's settings from another's. */
  prefix: string;
  /** A value that is held is a single choice. */
  range: Parameter;
  isTuned: boolean;
  use?: Use;
}

export const namesIn = (list: string): string[] => list.split(' ');

export const isAmong = (list: string, { key }: Setting): boolean => namesIn(list).includes(key);

const SIGNS = [...LIBRARIES, OTHER_LIBRARIES];

/** The longest comes first, so that `reg_alpha` is not taken for `alpha`. */
const KEYS = [
  ...LIBRARIES.flatMap((library) => [
    ...library.aliases,
    ...library.accepts.map(([, names]) => names),
    ...library.dependences.flatMap(({ settings, on }) => [settings, on]),
    ...library.clashes.flatMap((clash) => [clash.setting, ...Object.keys(clash.with)]),
    ...Object.keys(library.removed),
    library.whole,
  ]),
  ...SIGNS.map(({ marks }) => marks.replace(/=\w+/g, '')),
  ...MAGNITUDES.map(([, names]) => names),
  GREEK_MAGNITUDES.names,
]
  .flatMap(namesIn)
  .sort((a, b) => b.length - a.length);

const isTag = (word: string): boolean => SIGNS.some(({ tags }) => tags.test(word));

/** A model's tag or a number may also follow the key, as in `max_depth_lgb`. */
function split(name: string): Pick<Setting, 'key' | 'prefix'> {
  const words = wordsOf(name).split(/_+/).slice(1);
  const last = words[words.length - 1];
  const suffix = words.length > 1 && (isTag(last) || /^\d+$/.test(last)) ? words.splice(-1) : [];
  const stem = `_${words.join('_')}`;
  // A small c is a coordinate, as often as not.
  const key = KEYS.find(
    (one) => stem.endsWith(`_${one.toLowerCase()}`) && (one !== 'C' || name.includes('C')),
  );
  const prefix = [stem.slice(1, key ? -key.length - 1 : 0), ...suffix].filter(Boolean).join('_');
  // The name of an exponent says nothing of the value that the library gets.
  return key && !/(^|_)(log\d*|ln|exp|pow)(_|$)/.test(prefix) ? { key, prefix } : { key: '', prefix: '' };
}

export function settingOf(name: string, range: Parameter, isTuned: boolean, use?: Use): Setting {
  const named = split(name);
  const passed = use?.passedAs === undefined ? undefined : split(use.passedAs).key;
  // As in `lr_backbone`. Only the values tell that from `lr_gamma`.
  const isRate = /^_(lr|learning_rate)_/.test(wordsOf(name)) && range.type === 'float' && range.high <= 0.1;
  return { name, range, isTuned, use, ...named, key: passed || named.key || (isRate ? 'lr' : '') };
}

export const heldAt = (value: Value): Parameter => ({ type: 'categorical', choices: [value] });

/** The other settings of its model that every trial with this one has too. */
function neighboursOf({ name, prefix, range, use }: Setting, all: readonly Setting[]): Setting[] {
  const isImplied = ([parent, choices]: [string, Value[]]): boolean =>
    own(range.when ?? {}, parent)?.every((choice) => choices.includes(choice)) ?? false;
  return all.filter(
    (other) =>
      other.name !== name &&
      other.prefix === prefix &&
      other.use?.scope === use?.scope &&
      Object.entries(other.range.when ?? {}).every(isImplied),
  );
}

/** The setting of the same model that has one of these names, with only the choices under which `setting` exists. */
export function partnerOf(setting: Setting, names: string, all: readonly Setting[]): Setting | undefined {
  const found = neighboursOf(setting, all).find((other) => isAmong(names, other));
  if (found) {
    const choices = own(setting.range.when ?? {}, found.name);
    return choices ? { ...found, range: { type: 'categorical', choices } } : found;
  }
  const constants = setting.use?.constants ?? {};
  const key = namesIn(names).find((one) => Object.hasOwn(constants, one));
  return key === undefined ? undefined : settingOf(key, heldAt(constants[key]), false);
}

function isMarked(marks: string, { key, range }: Setting): boolean {
  const choices = range.type === 'categorical' ? range.choices : [];
  return [key, ...choices.map((choice) => `${key}=${choice}`)].some((mark) => namesIn(marks).includes(mark));
}

/** The libraries that the innermost block to name any model names. */
export function signsInCode({ use }: Setting): typeof SIGNS {
  const named = use?.blocks.map((code) => SIGNS.filter(({ inCode }) => inCode.test(code)));
  return named?.find(({ length }) => length > 0) ?? [];
}

/** The libraries that fit every sign. None if there is no sign, or if the signs disagree. */
export function librariesOf(setting: Setting, all: readonly Setting[]): Library[] {
  const models = Object.values(setting.range.when ?? {}).flatMap((choices) =>
    choices.length === 1 && isText(choices[0]) ? String(choices[0]).toLowerCase().replace(/[\W_]/g, '') : [],
  );
  const words = [...setting.prefix.split('_'), ...models];
  const inCode = signsInCode(setting);
  const byName = [
    ...words.map((word) => SIGNS.filter(({ tags }) => tags.test(word))),
    ...[setting, ...neighboursOf(setting, all)].map((one) =>
      SIGNS.filter(({ marks }) => isMarked(marks, one)),
    ),
  ].filter(({ length }) => length > 0);
  // Of several models in the code, only the names can say whose setting this is.
  if (byName.length === 0 && inCode.length !== 1) return [];
  const signs = inCode.length > 0 ? [inCode, ...byName] : byName;
  return LIBRARIES.filter((library) => signs.every((sign) => sign.includes(library)));
}
