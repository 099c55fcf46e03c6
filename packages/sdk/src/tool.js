// The host-guard gives this file to a module that imports errand, so it may import nothing itself.

/**
 * @template {object} Definition
 * @param {Definition} definition
 * @returns {Definition}
 */
export const tool = (definition) => ({ ...definition, [Symbol.for("errand.tool")]: true });
