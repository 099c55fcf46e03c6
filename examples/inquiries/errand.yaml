tools:
  shop: { module: ./shop.ts }
