export { startOrderSender as startWebhookSender } from "./send-orders";
