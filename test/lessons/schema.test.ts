import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import katex from 'katex';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { CORE, COURSE } from '../../src/lessons/course/course.ts';
import { FACT_NAMES, holds } from '../../src/lessons/facts/facts.ts';
import { canSolve, parseLesson } from '../../src/lessons/lesson.ts';
import { idOfLessonFile, lessonPositionOf, lessonWithId } from '../../src/lessons/lookup.ts';
import { spansOf } from '../../src/lessons/markup.ts';
import { warningsOf } from '../../src/lessons/warnings.ts';

const manual = readFileSync('docs/lessons.md', 'utf8');
const example = JSON.parse(/```json\n(.*?)```/s.exec(manual)[1]);
const idOf = (written, encoding = 'utf8') => idOfLessonFile(Buffer.from(JSON.stringify(written), encoding));
const withStage = (change) => ({ ...example, stages: [{ ...example.stages[0], ...change }] });

describe.each([...COURSE])('the lesson %s', (id, written) => {
  test('comes back the same from its template, through a link', () => {
    const linked = idOf(written);
    expect(linked).toMatch(/^v1\.[\w-]+$/);
    expect(lessonWithId(linked)).toEqual(lessonWithId(id));
  });

  test('has formulas that KaTeX can set, and no markup left in its text', () => {
    for (const { formulas, intro, task, explanation, question } of lessonWithId(id).stages) {
      for (const { tex } of formulas)
        expect(katex.renderToString(tex, { displayMode: true, maxExpand: 200 })).toContain('<math');
      const texts = [
        intro,
        task,
        explanation,
        question.text,
        ...question.options,
        ...formulas.map(({ caption }) => caption),
      ];
      for (const { kind, text } of texts.flatMap((words) => spansOf(words, new Map()))) {
        if (kind === 'tex') expect(katex.renderToString(text)).toContain('<math');
        else expect(text).not.toMatch(/[*${}\\]/);
      }
    }
  });

  test('can show each solution, and lists every paper that it cites', () => {
    const { stages, references } = lessonWithId(id);
    expect(stages.map(canSolve)).not.toContain(false);
    for (const [, author, year] of JSON.stringify(stages).matchAll(
      /([A-Z]\w+)(?: et al\.| and \w+)? \(?((?:19|20)\d\d)\)/g,
    ))
      expect(
        references.filter((paper) => paper.startsWith(author) && paper.includes(`(${year})`)),
      ).toHaveLength(1);
  });

  test('has checks that get no warning', async () => expect(await warningsOf(lessonWithId(id))).toEqual([]));

  test('is in the manual', () => expect(manual).toContain(`\`#lesson.${id}\``));
});

test('the core path takes twenty minutes, at 200 words a minute and 45 seconds for each task', () => {
  const stages = CORE.flatMap((id) => lessonWithId(id).stages);
  const texts = stages.flatMap(({ intro, question, task, explanation }) => [
    intro,
    question.text,
    ...question.options,
    task,
    explanation,
  ]);
  const minutes = texts.join(' ').split(/\s+/).length / 200 + 0.75 * stages.length;
  expect(minutes).toBeGreaterThan(15);
  expect(minutes).toBeLessThanOrEqual(20);
});

test('the links of 0.1.0 keep their parts', () => {
  const parts = {
    optimiser: 1,
    split: 2,
    ratio: 2,
    joint: 2,
    ranges: 3,
    climb: 2,
    stepwise: 2,
    'real-world': 4,
    seeds: 3,
  };
  for (const [id, count] of Object.entries(parts)) expect(lessonWithId(id).stages).toHaveLength(count);
});

test('a link opens as mail and chat programs hand it on', () => {
  const id = idOf(example);
  const mangled = [
    `${id.slice(0, 60)}%20${id.slice(60)}`,
    id.replace(/[_-]/g, '\\$&'),
    `${id.slice(0, 60)}%0D%0A>%20${id.slice(60)}`,
    `${id}%20see%20you`,
  ];
  expect(new Set([id, ...mangled]).size).toBe(5);
  for (const text of mangled)
    expect(lessonWithId(lessonPositionOf(`#lesson.${text}`).id).title).toBe(example.title);
  for (const text of ['real-world/3', 'real%5C-world%2F3', 'real-world/3%20is%20good', 'real-%20world/3).'])
    expect(lessonPositionOf(`#lesson.${text}`)).toEqual({ id: 'real-world', stage: 2 });
  expect(lessonPositionOf('#lesson.split%20first')).toEqual({ id: 'split', stage: 0 });
  expect(lessonPositionOf('#lesson.split/2/present')).toEqual({ id: 'split', stage: 1, mode: 'present' });
  expect(lessonPositionOf('#lessons')).toBeUndefined();
});

test('the manual names every fact', () => {
  for (const name of Object.values(FACT_NAMES).flat()) expect(manual).toMatch(new RegExp(`\`${name}[\`:]`));
});

test.each([
  [{ ...example, version: 2 }, 'version: a lesson needs "version": 1'],
  [{ ...example, stages: [] }, 'stages: this list is empty; add at least one'],
  [{ ...example, experiment: { version: 1 } }, 'experiment.steps: this is missing; add it as a list'],
  [withStage({ explaination: '' }), 'stages[0].explaination: unknown key; remove it or use one of title,'],
  [withStage({ task: ' ' }), 'stages[0].task: this is empty; write something'],
  [withStage({ panels: ['plot'] }), 'stages[0].panels[0]: must be "player" or "densities"'],
  [
    withStage({ intro: 'So far {bets}.' }),
    'stages[0].intro: there is no fact "bets"; did you mean "best"? For a plain',
  ],
  [withStage({ intro: '{bestValue}' }), 'did you mean "best"?'],
  [withStage({ check: [{ fact: 'hihg:x' }] }), 'did you mean "high"?'],
  [withStage({ intro: '{zebra}' }), 'there is no fact "zebra"; the manual’s page on lessons lists them.'],
  [{ ...example, cover: { part: 2 } }, 'cover.part: the last part is 1'],
  [
    withStage({ check: [{ fact: 'high:z' }] }),
    'stages[0].check[0].fact: "high" is about a parameter of this stage; write "high:x"',
  ],
  [withStage({ check: [{ fact: 'best:x' }] }), '"best" takes nothing after it; remove ":x"'],
  [
    withStage({ check: [{ fact: 'clicks' }] }),
    'stages[0].check[0].fact: "clicks" needs "hunt"; add it to the stage\'s panels',
  ],
  [
    withStage({ question: { text: 'Q', options: ['a'], answer: 'b' } }),
    'stages[0].question.answer: must be one of the options',
  ],
  [
    withStage({ formulas: [{ tex: '\frac12', caption: 'Half' }] }),
    'stages[0].formulas[0].tex: JSON has swallowed a backslash',
  ],
  [withStage({ intro: 'So far **{bets}**.' }), 'stages[0].intro: there is no fact "bets"'],
  [
    withStage({ solution: { ranges: { z: { high: 2 } } } }),
    'stages[0].solution.ranges.z: no such parameter; use one of x',
  ],
  [withStage({ panels: ['held-out'] }), 'stages[0].panels: "held-out" needs XGBoost'],
  [withStage({ check: [{ fact: 'revealed' }] }), '"revealed" needs "reveal"'],
  [withStage({ panels: ['race'] }), 'stages[0].variants: add at least two variants'],
  [withStage({ panels: ['guess'] }), 'stages[0].panels: "guess" needs a TPE with "candidates" of at most 8'],
  [
    withStage({ panels: ['hunt'], experiment: COURSE.get('joint').experiment }),
    'stages[0].panels: "hunt" needs',
  ],
  [
    withStage({ variants: [{ name: 'a' }, { name: 'a' }] }),
    'stages[0].variants: two variants have the same name',
  ],
  [
    withStage({ variants: [{ name: 'a', sampler: { kind: 'tpe', gamma: 2 } }] }),
    'stages[0].variants[0].sampler.gamma: must be at most 1',
  ],
  [
    withStage({ variants: [{ name: 'a', seed: 'one' }] }),
    'stages[0].variants[0].seed: must be a whole number',
  ],
  [
    withStage({ experiment: { ...example.experiment, objective: { formula: '(x' } } }),
    'stages[0].experiment.objective.formula: line 1',
  ],
  [
    withStage({ experiment: { ...example.experiment, objective: { formula: 'z' } } }),
    'stages[0].experiment.objective.formula: line 1',
  ],
])('a bad lesson gets the path and the fix: %#', (written, message) => {
  expect(() => parseLesson(written)).toThrow(message);
});

test.each([
  [{ check: [{ fact: 'trial', atLeast: 5, atMost: 2 }] }, '"trial" cannot be at least 5 and at most 2'],
  [
    {
      check: [
        { fact: 'best', is: 1 },
        { fact: 'best', atLeast: 2 },
      ],
    },
    '"best" cannot be at least 2 and at most 1',
  ],
  [
    {
      check: [
        { fact: 'phase', is: 'fit' },
        { fact: 'phase', is: 'pick' },
      ],
    },
    'cannot be both fit and pick',
  ],
  [{ check: [{ fact: 'phase', atLeast: 1 }] }, '"phase" is not a number'],
  [
    {
      panels: ['race'],
      variants: [{ name: 'a' }, { name: 'b' }],
      seeds: 5,
      check: [{ fact: 'seeds', atLeast: 50 }],
    },
    '"seeds" is at most 5 here',
  ],
  [{ check: [{ fact: 'high:x', atLeast: 3 }] }, 'does not hold after Show me, when "high:x" is 2'],
  [{ check: [{ fact: 'moves' }] }, 'when "moves" has no value'],
  [{ check: [{ fact: 'trials', atLeast: 20 }] }, 'holds before the learner has done anything'],
  [{ check: [{ fact: 'best', atMost: -1 }], solution: undefined }, 'nothing shows that its check can hold'],
])('a check that would trap or skip the learner gets a warning: %#', async (change, warning) => {
  expect(await warningsOf(parseLesson(example))).toEqual([]);
  expect(await warningsOf(parseLesson(withStage(change)))).toEqual([expect.stringContaining(warning)]);
});

test('a lesson with any value in any place is opened or refused, and never crashes', () => {
  const pathsOf = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((rest) => [key, ...rest])])
      : [];
  const places = [...COURSE.values()].flatMap((written) =>
    pathsOf(written).map((path) => ({ written, path })),
  );
  fc.assert(
    fc.property(fc.constantFrom(...places), fc.jsonValue({ maxDepth: 1 }), ({ written, path }, value) => {
      const changed = JSON.parse(JSON.stringify(written));
      path.slice(0, -1).reduce((inner, key) => inner[key], changed)[path.at(-1)] = value;
      try {
        parseLesson(changed);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { numRuns: 1000 },
  );
});

test('accents survive in UTF-8, and another encoding is refused', () => {
  const written = { ...example, title: 'Déjà vu' };
  expect(lessonWithId(idOf(written)).title).toBe('Déjà vu');
  expect(() => idOf(written, 'latin1')).toThrow('save it again as UTF-8');
});

test('a single backslash in a file is named as the fault', () => {
  const text = JSON.stringify({ ...example, title: '$\\gamma$' }).replace('\\\\', '\\');
  expect(() => idOfLessonFile(Buffer.from(text))).toThrow('write each backslash twice');
});

test('an unknown name and a cut link say what to do', () => {
  expect(() => lessonWithId('constructor')).toThrow('there is no lesson called "constructor"');
  expect(() => lessonWithId(idOf(example).slice(0, 200))).toThrow('cut short');
});

test('text has facts, strong words and symbols, and is otherwise as written', () => {
  const shown = (text) =>
    spansOf(text, new Map([['best', 1 / 3]]))
      .filter((span) => span.text)
      .map(Object.values);
  expect(shown('**Best** $l / g$: {best}{trial}')).toEqual([
    ['strong', 'Best'],
    ['plain', ' '],
    ['symbol', 'l / g'],
    ['plain', ': '],
    ['fact', '0.333'],
    ['fact', '–'],
  ]);
  expect(shown('**Überblick**')).toEqual([['strong', 'Überblick']]);
  expect(shown('**{best}**')).toEqual([['fact', '0.333']]);
  expect(shown('是**重点**了')[1]).toEqual(['strong', '重点']);
  expect(shown('**“the $γ$”**').map(([kind]) => kind)).toEqual(['strong', 'symbol', 'strong']);
  expect(shown('$reg_alpha$')).toEqual([['symbol', 'reg_alpha']]);
  for (const tex of ['\\gamma', 'x_i', '\\frac{l}{g}', 'y_{best}', '\\text{best}'])
    expect(shown(`$${tex}$`)).toEqual([['tex', tex]]);
  expect(
    shown('$\beta$ $\theta_i$ $\nu$')
      .filter(([kind]) => kind === 'tex')
      .map(([, tex]) => tex),
  ).toEqual(['\\beta', '\\theta_i', '\\nu']);
  expect(shown('$y^* = {best}$')).toEqual([['tex', 'y^* = 0.333']]);
  for (const text of ['x**2 + y**2', 'α**2 + β**2', '$5-$6', '(x)**2 + (y)**2', '$5 or $6', '<b>bold</b>'])
    expect(shown(text)).toEqual([['plain', text]]);
  expect(
    shown('{{best}}')
      .map(([, text]) => text)
      .join(''),
  ).toBe('{best}');
});

test('a condition needs its fact, and every comparison that it makes', () => {
  const facts = new Map(Object.entries({ trial: 5, phase: 'fit', liar: false }));
  const passing = [{ fact: 'liar' }, { fact: 'liar', is: false }, { fact: 'trial', atLeast: 5, atMost: 5 }];
  const failing = [
    { fact: 'guess' },
    { fact: 'phase', is: 'pick' },
    { fact: 'trial', atLeast: 6 },
    { fact: 'trial', atMost: 4 },
    { fact: 'phase', atLeast: 0 },
  ];
  expect([...passing, ...failing].filter((condition) => holds(condition, facts))).toEqual(passing);
});
