/** @type {import("next").NextConfig} */
export default {
  // Left external, Turbopack links these under hashed names, and `npm pack` drops the links.
  transpilePackages: ["pg", "@prisma/client"],
  turbopack: { root: import.meta.dirname },
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
};
