// When a module of tools imports errand, the host-guard gives it this file alone. So this file must import nothing.

/**
 * @template {object} Definition
 * @param {Definition} definition
 * @returns {Definition}
 */
export const tool = (definition) => ({ ...definition, [Symbol.for("errand.tool")]: true });
