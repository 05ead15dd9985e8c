import { createTransport } from "nodemailer";
import { each } from "resumegate/client";
import { customers } from "./customers.mjs";

const month = process.env.RESUMEGATE_PERIOD ?? "this month";
const smtp = createTransport({
  host: "127.0.0.1",
  port: Number(process.env.SMTP_PORT ?? 2525),
  pool: true,
  // A mail whose connection closed may have arrived, so the pool must not send it again by itself.
  maxRequeues: 0,
});

// Without Resumegate, this line was: for (const customer of customers) {
for await (const customer of each(customers, { key: (customer) => customer.email })) {
  await smtp.sendMail({
    from: "billing@example.com",
    to: customer.email,
    subject: `Invoice ${customer.number} for ${month}`,
    text: `Your invoice for ${month} comes to $${customer.dollars}.`,
  });
}

smtp.close();
