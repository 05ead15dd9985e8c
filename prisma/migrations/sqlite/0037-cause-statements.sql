ALTER TABLE "Delivery" ADD COLUMN "statement" TEXT;
ALTER TABLE "ChannelState" ADD COLUMN "statement" TEXT;
ALTER TABLE "Source" ADD COLUMN "statement" TEXT;
