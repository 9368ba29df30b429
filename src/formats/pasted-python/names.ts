// Which assignment a name in a paste stands for, where that is certain.

import {
  argumentsOf,
  type Binding,
  blocksOf,
  calledName,
  encloses,
  Implied,
  isLoop,
  isSuggestion,
  type Piece,
  refuse,
  type Statement,
  scopeOf,
} from './statements.ts';

export const LISTS = ['ArrayExpression', 'TupleExpression'];
const MUTATORS = ['append', 'extend', 'insert', 'remove', 'pop', 'sort', 'reverse', 'clear', 'update'];

/** Names that are defined by each other can double the work with every line. */
const MOST_LOOK_UPS = 100_000;

export const isReference = ({ kind }: Piece): boolean =>
  kind === 'VariableName' || kind === 'MemberExpression';
const keyOf = ({ text }: Piece): string => text.replaceAll("'", '"');

/** Several parts with commas between are a tuple, though they have no brackets. */
export const asOne = (parts: Piece[]): Piece =>
  parts.length === 1 && parts[0].node.nextSibling?.name !== ',' ? parts[0] : new Implied(parts[0], parts);

/** Each name in a target such as `name, (low, high)`, with the way to its item. After a `*`, none is certain. */
export function unpacked(target: Piece, binding: Binding): [string, Binding][] {
  if (!LISTS.includes(target.kind)) return isReference(target) ? [[keyOf(target), binding]] : [];
  const { at, path = [] } = binding;
  const isStarred = target.parts.some(({ kind }) => kind === '*');
  return target.parts.flatMap((part, index) =>
    unpacked(part, isStarred ? { at } : { ...binding, path: [...path, index] }),
  );
}

export class Names {
  /** For each scope and name, what was assigned; without a value where that is not known. */
  private readonly scopes = new Map<Statement | undefined, Map<string, Binding[]>>();
  /** Lists, dicts and objects that are changed after they were written. */
  private readonly changed = new Set<string>();
  /** What is called with arguments, which may replace the defaults of a class. */
  private readonly given: Set<string>;
  private lookUps = 0;

  constructor(pieces: Piece[]) {
    this.given = new Set(
      pieces.map((piece) => (calledName(piece) && piece.parts[1].parts[0] && calledName(piece)) || ''),
    );
    for (const piece of pieces) this.note(piece);
  }

  private put(scope: Statement | undefined, key: string, binding: Binding): void {
    const names = this.scopes.get(scope) ?? new Map<string, Binding[]>();
    this.scopes.set(scope, names);
    if (!names.get(key)?.push(binding)) names.set(key, [binding]);
  }

  private bind(key: string, binding: Binding, scope = scopeOf(binding.at)): void {
    // An attribute outlives the method that sets it.
    this.put(key.startsWith('self.') && scope ? scopeOf(scope) : scope, key, binding);
    const className = scope && /^class\s+(\w+)/.exec(scope.code)?.[1];
    if (className) this.put(scopeOf(scope), `${className}.${key}`, binding);
    if (className && !this.given.has(className)) this.put(scope, `self.${key}`, binding);
    if (binding.value && !binding.path) this.bindEntries(key, binding.value);
  }

  private bindEntries(key: string, dict: Piece): void {
    const bind = (entry: string, value: Piece) =>
      this.bind(`${key}[${entry}]`, { at: dict.statement, value });
    if (dict.kind === 'DictionaryExpression') {
      dict.parts.forEach((part, index, parts) => {
        if (part.kind === ':') bind(keyOf(parts[index - 1]), parts[index + 1]);
      });
    } else if (calledName(dict) === 'dict' || calledName(dict) === 'update') {
      for (const [name, value] of argumentsOf(dict)) {
        if (name) bind(`"${name}"`, value);
        else this.bindEntries(key, value);
      }
    }
  }

  private noteChange(member: Piece): void {
    if (member.kind !== 'MemberExpression') return;
    this.changed.add(keyOf(member.parts[0]));
    this.noteChange(member.parts[0]);
  }

  private note(piece: Piece): void {
    const { kind, statement: at } = piece;
    if (!/Statement$|^(NamedExpression|ParamList|CallExpression)$/.test(kind)) return;
    const parts = piece.parts.filter((part) => part.kind !== 'TypeDef');
    const kinds = parts.map((part) => part.kind);
    const assign = (targets: Piece[], value?: Piece, scope?: Statement): void => {
      for (const target of targets) {
        this.noteChange(target);
        for (const [key, binding] of unpacked(target, { at, value })) this.bind(key, binding, scope);
      }
    };
    const sign = kinds.indexOf('AssignOp');
    if ((kind === 'AssignStatement' || kind === 'NamedExpression') && sign > 0) {
      const last = kinds.lastIndexOf('AssignOp');
      if (last === sign) assign([asOne(parts.slice(0, sign))], asOne(parts.slice(sign + 1)));
      else assign(parts.slice(0, last));
    } else if (kind === 'UpdateStatement') assign([parts[0]]);
    else if (kind === 'DeleteStatement') assign(parts.slice(1));
    else if (kind === 'ForStatement') assign(parts.slice(0, kinds.indexOf('in')));
    else if (kind === 'ParamList')
      assign(
        parts.filter((_, index) => kinds[index - 1] !== 'AssignOp'),
        undefined,
        at.keyword ? at : undefined,
      );
    else if (kind === 'ScopeStatement') {
      for (const name of parts.slice(1)) this.put(at.parent && scopeOf(scopeOf(at) ?? at), name.text, { at });
    } else if (kinds[0] === 'MemberExpression' && MUTATORS.includes(calledName(piece))) {
      this.noteChange(parts[0]);
      if (calledName(piece) === 'update') this.bindEntries(keyOf(parts[0].parts[0]), piece);
    }
  }

  /** What a name or a look-up was last given. Undefined if the paste never assigns to it, and refused if in doubt. */
  bindingOf(piece: Piece, key = keyOf(piece)): Binding | undefined {
    if (++this.lookUps > MOST_LOOK_UPS) refuse('the code is too involved to follow; paste less of it');
    const use = piece.statement;
    const holder = key === keyOf(piece) && piece.parts[0] ? keyOf(piece.parts[0]) : '';
    const namesIn = (scope?: Statement) => this.scopes.get(scope);
    let scope = scopeOf(use);
    const shadows = () => holder !== 'self' && namesIn(scope)?.has(holder);
    while (scope && !namesIn(scope)?.has(key) && !shadows()) scope = scopeOf(scope);
    const all = namesIn(scope)?.get(key) ?? [];
    const above = all.filter(({ at }) => at.line < use.line);

    const local = piece.bound.get(key);
    const isLocal = local && (local.at === use || encloses(local.at, use));
    if (isLocal && !above.some(({ at }) => encloses(local.at, at))) return local;
    if (all.length === 0) return undefined;

    // A function runs after the whole module has been read, so its constants may stand below it.
    const isOwn = scope === scopeOf(use);
    const last = isOwn || all.length > 1 ? above.at(-1) : all[0];
    const isStale = namesIn(scope)
      ?.get(holder)
      ?.some(({ at }) => last && at.line > last.at.line && at.line < use.line);
    if (last?.value && !isStale && !this.changed.has(key)) {
      const isCarried = (loop: Statement): boolean =>
        isLoop(loop) && !encloses(loop, last.at) && all.some(({ at }) => encloses(loop, at));
      // Branches often reuse one variable for different things.
      const isLatest =
        (isOwn || isSuggestion(last.value)) &&
        !last.at.keyword &&
        encloses(last.at.parent, use) &&
        !blocksOf(use).some(isCarried);
      if (all.length === 1 || isLatest) return { ...last, value: last.value.within(piece.bound) };
    }
    return refuseName(piece);
  }
}

export function refuseName({ text }: Piece): never {
  return refuse(
    `${text} is not a constant of the pasted code; paste its one definition too, or write its value`,
  );
}
