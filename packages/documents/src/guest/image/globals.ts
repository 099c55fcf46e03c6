/** ImageMagick's loader asks whether its WebAssembly is given as a URL. */
Object.assign(globalThis, { URL: class {} });
