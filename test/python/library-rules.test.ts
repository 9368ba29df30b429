import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { toJson } from '../../src/core/format.ts';
import { endsOf } from '../../src/core/space/library-limits.ts';
import { LIBRARIES } from '../../src/core/space/library-rules.ts';
import { floatValue } from '../../src/core/space/value.ts';
import { python } from '../support/python.ts';

// Starting Python takes longer than all the fits, so the questions are gathered first and asked at once.
const questions = [];
let answers = [];

function ask(library, settings) {
  const index = questions.push([library.name, settings]) - 1;
  return () => answers[index];
}

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'library-rules-'));
  writeFileSync(join(folder, 'questions.json'), toJson(questions));
  const { stdout } = await python('optuna5', 'test/python/library_rules.py', join(folder, 'questions.json'));
  rmSync(folder, { recursive: true });
  answers = JSON.parse(stdout.trim().split('\n').at(-1));
}, 120_000);

const names = (list) => list.split(' ');

/** Two values that give different models, wherever the setting counts. */
const PAIRS = {
  'num_leaves max_leaves max_depth degree bagging_freq subsample_freq num_iterations n_estimators': [2, 3],
  'min_data_in_leaf min_child_samples min_sum_hessian_in_leaf min_child_weight': [1, 10],
  'gamma min_split_loss min_gain_to_split min_split_gain': [0.1, 3],
  max_drop: [1, 5],
  sample_type: ['uniform', 'weighted'],
  normalize_type: ['tree', 'forest'],
};
const pairOf = (name) =>
  Object.entries(PAIRS).find(([list]) => names(list).includes(name))?.[1] ?? [0.4, 0.8];

/** What else it takes for a setting to count. */
const MODES = {
  'bagging_fraction subsample': { bagging_freq: 1 },
  'bagging_freq subsample_freq': { bagging_fraction: 0.5 },
  'drop_rate skip_drop max_drop': { drop_rate: 0.7, skip_drop: 0.1, n_estimators: 20 },
  'rate_drop skip_drop sample_type normalize_type': { rate_drop: 0.5, n_estimators: 12 },
};
const modeOf = (library, name) =>
  Object.assign(
    {},
    ...Object.entries(MODES)
      .filter(([list]) => names(list).includes(name))
      .filter(([list]) => library.dependences.some(({ settings }) => settings === list))
      .map(([, mode]) => mode),
  );

function matters(library, name, others) {
  const [a, b] = pairOf(name).map((value) => ask(library, { ...others, [name]: value }));
  return () => ([a(), b()].includes('refused') ? 'refused' : a() !== b());
}

function holds(title, claims) {
  test(title, () => {
    expect(claims.length).toBeGreaterThan(0);
    expect(claims.filter(([, answer, wanted]) => answer() !== wanted).map(([claim]) => claim)).toEqual([]);
  });
}

function accepts(library, settings, wanted) {
  const answer = ask(library, settings);
  return [
    `${library.name} ${wanted ? 'takes' : 'refuses'} ${toJson(settings)}`,
    () => answer() !== 'refused',
    wanted,
  ];
}

const KNOWN = new Map(LIBRARIES.map((library) => [library, ask(library, null)]));

holds(
  'a name marks exactly the libraries that know it',
  [...new Set(LIBRARIES.flatMap(({ marks }) => names(marks)))]
    .filter((mark) => !mark.includes('='))
    .flatMap((mark) =>
      LIBRARIES.map((library) => [
        `${mark} in ${library.name}`,
        () => KNOWN.get(library)().includes(mark),
        // LightGBM answers to scikit-learn's name too, but nobody calls it that there.
        names(library.marks).includes(mark) || (library.name === 'LightGBM' && mark === 'min_samples_leaf'),
      ]),
    ),
);

holds(
  'a choice that marks a library is one that it takes',
  LIBRARIES.flatMap((library) =>
    names(library.marks)
      .filter((mark) => mark.includes('='))
      .map((mark) => mark.split('='))
      .map(([name, choice]) =>
        accepts(library, { [name]: choice, ...(/liblinear|saga/.test(choice) && { C: 1 }) }, true),
      ),
  ),
);

holds(
  'of two names for one setting, each works alone, and together only the first',
  LIBRARIES.flatMap((library) =>
    library.aliases.map(names).flatMap(([main, alias]) => {
      const mode = modeOf(library, main);
      const [value] = pairOf(main);
      const alone = [main, alias].map((name) => ask(library, { ...mode, [name]: value }));
      // The wrapper always passes its own default under the names that it has.
      const isShadowed = ['eta', 'max_leaves', 'lambda'].includes(alias) && library.name === 'LightGBM';
      return [
        ...(isShadowed ? [] : [[`${alias} is ${main}`, () => alone[0]() === alone[1](), true]]),
        [`${main} beside ${alias}`, matters(library, main, { ...mode, [alias]: value }), true],
        [`${alias} beside ${main}`, matters(library, alias, { ...mode, [main]: value }), false],
      ];
    }),
  ),
);

holds(
  'a range is accepted up to its ends, and no further',
  LIBRARIES.flatMap((library) =>
    library.accepts.flatMap(([interval, list, type]) =>
      names(list).flatMap((name) => {
        const isInt = type === 'int' || names(`${library.whole} num_iterations`).includes(name);
        const mode = /^(rate|skip)_drop$/.test(name) && library.name === 'XGBoost' ? { booster: 'dart' } : {};
        const at = (value, wanted) =>
          accepts(library, { ...mode, [name]: isInt ? value : floatValue(value) }, wanted);
        const { low, high } = endsOf(interval);
        const nudge = isInt ? 1 : 0.1;
        return [
          at(low.open ? low.at + nudge : low.at, true),
          at(low.open ? low.at : low.at - nudge, false),
          // Whether a high nu is feasible depends on the data.
          ...(high.at === Infinity || name === 'nu' ? [] : [at(high.open ? high.at - nudge : high.at, true)]),
          high.at === Infinity ? at(20, true) : at(high.open ? high.at : high.at + nudge, false),
        ];
      }),
    ),
  ),
);

holds(
  'floats for counts, and choices that were removed, are refused',
  LIBRARIES.flatMap((library) => [
    ...names(library.whole).flatMap((name) => [
      accepts(library, { [name]: 4 }, true),
      accepts(library, { [name]: floatValue(4) }, false),
    ]),
    ...Object.entries(library.removed).flatMap(([name, choices]) =>
      choices.map((choice) => accepts(library, { [name]: choice }, false)),
    ),
  ]),
);

holds(
  'a setting changes the model only under the values that it needs',
  LIBRARIES.flatMap((library) =>
    library.dependences.flatMap(({ settings, on, ignoredWith, needs, isOffByDefault, turnedOnBy }) =>
      names(settings).flatMap((name) => {
        const mode = turnedOnBy ? {} : modeOf(library, name);
        const under = (others, wanted) => [
          `${name} with ${toJson(others)}`,
          matters(library, name, { ...mode, ...others }),
          wanted,
        ];
        return [
          under({}, !isOffByDefault),
          ...names(on).flatMap((other) => [
            under({ [other]: needs[1] }, true),
            ...ignoredWith.map((value) => under({ [other]: value }, false)),
          ]),
        ];
      }),
    ),
  ),
);

holds(
  'choices that clash are refused together, and the one offered instead is not',
  LIBRARIES.flatMap((library) =>
    library.clashes.flatMap(({ setting, choices, with: others, instead }) => {
      const combinations = Object.entries(others).reduce(
        (rows, [list, values]) =>
          rows.flatMap((row) =>
            (values === 'set' ? [list.includes('freq') ? 1 : 0.5] : values).map((value) => ({
              ...row,
              [names(list)[0]]: value,
              ...(value === 'elasticnet' && { l1_ratio: 0.5 }),
            })),
          ),
        [{}],
      );
      return names(setting).flatMap((name) =>
        combinations.flatMap((row) => [
          ...choices.map((choice) => accepts(library, { ...row, [name]: choice }, false)),
          accepts(library, { ...row, [name]: instead }, true),
        ]),
      );
    }),
  ),
);

holds(
  'from 2 ** max_depth on, the limit on leaves changes nothing',
  LIBRARIES.flatMap((library) => {
    const [few, enough, more] = [3, 4, 64].map((leaves) =>
      ask(library, { max_depth: 2, [library.leaves]: leaves }),
    );
    return [
      [`${library.name} below`, () => few() === enough(), false],
      [`${library.name} above`, () => enough() === more(), true],
    ];
  }),
);
