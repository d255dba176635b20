// What the page and the server say to each other. `src/view/` has the meaning of each field.

export type Point = [x: number, y: number];
export type Corners = [min: Point, max: Point];

export interface Look {
  field: string;
  range: RangeWish;
  centre: Point;
  pixel: number;
  size: Point;
  wantsVelocity: boolean;
  pointer: Point | null;
}

export type RangeWish = "usual" | "automatic" | { given: [low: number, high: number] };

export type Action =
  | { type: "play" | "pause" | "step" | "restart" | "recover" | "undo" | "compare" }
  | { type: "pace"; pace: number | null }
  | { type: "edit"; gesture: number; edit: Edit }
  | { type: "cancel"; gesture: number }
  | { type: "example"; name: string }
  | { type: "open"; files: DroppedFile[] };

export type Edit =
  | { type: "parameter"; name: string; value: number }
  | { type: "reynolds"; value: number }
  | { type: "draw"; shape: DrawnShape }
  | { type: "place"; body: BodyAddress; placing: Placing }
  | { type: "erase"; bodies: BodyAddress[]; probes: string[] }
  | { type: "probe"; at: Point }
  | { type: "dye"; points: Point[]; radius: number }
  | { type: "drop"; files: DroppedFile[]; at: Point; size: number }
  | { type: "layout"; layout: string }
  | { type: "precision"; precision: string }
  | { type: "stepsPerPass"; steps: number | null };

export type DrawnShape =
  | { kind: "stroke"; points: Point[]; radius: number }
  | { kind: "circle"; centre: Point; radius: number }
  | { kind: "rectangle"; corners: [Point, Point] };

export interface BodyAddress {
  entry: number;
  name: string;
}

export interface Placing {
  shift: Point;
  scale: number;
  degrees: number;
}

export interface DroppedFile {
  name: string;
  base64: string;
}

export interface Example {
  name: string;
  description: string;
}

export interface Header {
  trouble: string | null;
  flow: FlowHeader | null;
}

export interface FlowHeader {
  status: Status;
  layout: Layout | null;
  charts: ChartNews;
  poses: Pose[];
  picture: Picture;
}

export interface Status {
  time: number;
  step: number;
  isRunning: boolean;
  pace: number | null;
  reachedPace: number | null;
  mlups: number | null;
  reynolds: number;
  parameters: Record<string, number>;
  warnings: string[];
  blowUp: { message: string; at: Point; goodTime: number } | null;
  undo: string | null;
  device: string;
  method: Method;
  wantedStepsPerPass: number | null;
  trials: Trial[];
}

export interface Method {
  backend: string;
  layout: string;
  precision: string;
  stepsPerPass: number;
}

export interface Trial {
  method: Method;
  mlups: number;
  copyLimit: number;
}

export interface Layout {
  name: string;
  fileStem: string;
  purpose: "command" | "script";
  domain: Corners;
  periodic: [boolean, boolean];
  cells: Point;
  dx: number;
  finestDx: number;
  blocks: Corners[];
  home: Corners;
  firstField: string;
  hasStreamlines: boolean;
  fields: { name: string; label: string }[];
  referenceLength: number;
  referenceVelocity: number;
  referenceTime: number;
  timeUnit: string | null;
  bodies: BodyOutline[];
  probes: { name: string; at: Point }[];
  parameters: SliderRange[];
  reynolds: SliderRange;
}

export interface SliderRange {
  name: string;
  min: number;
  max: number;
  step: number | null;
}

export interface BodyOutline extends BodyAddress {
  material: "solid" | "conductor" | "porous";
  shapes: { path: string; isEvenOdd: boolean }[];
  isInverted: boolean;
  bounds: Corners;
  moving: { index: number; pivot: Point } | null;
}

export interface Pose {
  pivot: Point;
  angle: number;
}

export interface RasterPlace {
  corner: Point;
  side: number;
  size: Point;
}

export interface Picture {
  field: string;
  barName: string;
  range: [low: number, high: number];
  ticks: { value: number; share: number }[];
  isPale: boolean;
  shades: RasterPlace;
  velocity: RasterPlace | null;
  velocityUnit: number;
  atPointer: Record<string, number> | null;
}

export interface ChartLine {
  chart: "bodies" | "probes";
  place: string;
  quantity: string;
}

/** The time, and then each line's value, or null where it has none. */
export type ChartRow = [time: number, ...values: (number | null)[]];

export interface ChartNews {
  lines: ChartLine[] | null;
  rows: ChartRow[];
  now: ChartRow | [];
  mostRows: number;
}

/** A message's header, with the arrays that follow it. */
export interface Frame extends FlowHeader {
  palette: Uint8Array;
  shades: Uint8Array;
  velocities: Int16Array;
}
