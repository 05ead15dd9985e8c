/** Stands in for a query of your billing system. */
export const customers = Array.from({ length: 500 }, (_, index) => {
  const number = String(index + 1).padStart(3, "0");
  return { number, email: `customer-${number}@example.com`, dollars: 20 + (index % 9) * 15 };
});
