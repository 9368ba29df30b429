// Private modules of Plotly, which come without types.

declare module 'plotly.js/src/plots/cartesian/axes' {
  export interface Tick {
    /** On a log axis, the logarithm. */
    x: number;
    text: string;
    fontSize: number;
    fontColor: string;
  }

  export interface FullAxis {
    _id: string;
    _offset: number;
    _length: number;
    _mainLinePosition: number;
    _tickAngles?: Record<string, number | null>;
    _vals?: Tick[];
    visible: boolean;
    showticklabels: boolean;
    showgrid: boolean;
    gridcolor: string;
    /** From data, and from a tick's `x`, to pixels along the axis. */
    c2p(value: unknown): number | undefined;
    l2p(value: number): number;
    setScale(): void;
  }

  interface LabelPlaces {
    xFn(tick: Tick): number;
    yFn(tick: Tick): number;
    anchorFn(tick: Tick, angle: number): 'start' | 'middle' | 'end';
  }

  const axes: {
    setConvert(axis: FullAxis, layout: unknown): void;
    calcTicks(axis: FullAxis): Tick[];
    makeLabelFns(axis: FullAxis, linePosition: number): LabelPlaces;
  };
  export default axes;
}

declare module 'plotly.js/src/components/drawing' {
  const drawing: {
    /** From 100 on, the symbol is open. */
    symbolNumber(symbol: unknown): number;
    symbolFuncs: ((radius: number, angle: number, standoff: number) => string)[];
    dashStyle(dash: string, width: number): string;
  };
  export default drawing;
}
