// The waves, current and wind of a world. Files, parameters and topics all use these names.

export const GRAVITY = 9.81;
/** Kilograms in a cubic metre. */
export const DENSITY = { water: 1026, air: 1.225 };

const BEARING = { min: -360, max: 360, usual: 0 };

export const CONDITIONS = {
  wave_height: { min: 0, max: 20, usual: 0, about: 'The significant height of the waves, m.' },
  wave_period: { min: 1, max: 30, usual: 6, about: 'The peak period of the waves, s.' },
  wave_gamma: {
    min: 1,
    max: 7,
    usual: 3.3,
    about: "JONSWAP's peak factor. 1 gives the Pierson-Moskowitz spectrum.",
  },
  wave_from_deg: { ...BEARING, about: 'Where the waves come from, clockwise from north (+y).' },
  wave_spread_deg: {
    min: 0,
    max: 180,
    usual: 30,
    about: 'The most by which a wave strays from that bearing.',
  },
  current_speed: { min: 0, max: 10, usual: 0, about: 'The speed of the current, m/s.' },
  current_to_deg: { ...BEARING, about: 'Where the current goes, clockwise from north (+y).' },
  wind_speed: { min: 0, max: 80, usual: 0, about: 'The speed of the wind, m/s.' },
  wind_from_deg: { ...BEARING, about: 'Where the wind comes from, clockwise from north (+y).' },
};

export type ConditionName = keyof typeof CONDITIONS;
/** Waves, current and wind. Bearings are in degrees, clockwise from north. */
export type Conditions = Readonly<Record<ConditionName, number>>;

export function mapConditions<Value>(
  make: (condition: (typeof CONDITIONS)[ConditionName], name: ConditionName) => Value,
): Record<ConditionName, Value> {
  const names = Object.keys(CONDITIONS) as ConditionName[];
  return Object.fromEntries(names.map((name) => [name, make(CONDITIONS[name], name)])) as Record<
    ConditionName,
    Value
  >;
}

export const CALM: Conditions = mapConditions(({ usual }) => usual);
