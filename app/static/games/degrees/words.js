export const DEGREES = ["broken", "trivial", "notable", "remarkable"];
export const DEGREE_OPTIONS = [[1, "Trivial"], [2, "Notable"], [3, "Remarkable"]];

export const protects = (item) => ["armour", "shield"].includes(item.kind) && item.degree > 0;
export const isDead = (foe) => foe.harm >= foe.degree;
export const resource = (view, name, wanted) => view.resources[name].find((each) => each.name === wanted);
