/** Codes are stable. `describe` puts them into words. A risk is from 0 to 1, or null where it does not apply. */
export interface Result {
  action: Action;
  /** Of undiagnosed diabetes. Show `band` instead, unless `model.settings.locally_calibrated` is on. */
  risk: number | null;
  test_due: boolean;
  reasons: Reason[];
  /** Answers that could not be used, and so counted as unknown. */
  problems: (keyof Answers)[];
  band: Band | null;
  /** Of diabetes that the fasting test missed. */
  missed_risk: number | null;
  /** Of developing diabetes within three years. */
  future_risk: number | null;
  /** Of diabetes, given a glucose reading taken without fasting. */
  random_risk: number | null;
  /** What to do before the action. */
  first_steps: FirstStep[];
  advice: Advice[];
  /** What raised the risk, the strongest first. */
  risk_factors: RiskFactor[];
  /** The missing measurement most worth taking, if any could change the action. */
  next_measurement: Measurement | null;
}

export interface Field {
  name: keyof Answers;
  kind: "number" | "glucose" | "yes_no" | "choice";
  low: number;
  high: number;
  unit: string;
  choices: readonly string[];
}

/** Screen one person. A bad value is named in `problems`. A name that is no field throws a TypeError. */
export function screen(answers: Answers): Result;

/** The questions that apply, given the answers so far, in the order to ask them. */
export function questions(answers: Answers): (keyof Answers)[];

/** A result as a few plain lines, in the closest language to a tag such as "sw-KE", or else the default one. */
export function describe(result: Result, language?: string): string[];

export const model: {
  readonly version: string;
  readonly settings: Readonly<Record<string, number>>;
  readonly fields: readonly Readonly<Field>[];
};

/** The first is the default. `texts` has keys such as `question.age`, `action.test` and `reason.ketones`. */
export const languages: Readonly<
  Record<Language, { name: string; machine_translated: boolean; texts: Readonly<Record<string, string>> }>
>;
