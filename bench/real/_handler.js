// A serverless function that uses the AWS SDK v3.
// Its transport is a stub: nothing is sent, and the keys are made up.
const { DynamoDBClient } = require('@aws-sdk/client-dynamodb');
const { DynamoDBDocumentClient, GetCommand } = require('@aws-sdk/lib-dynamodb');
const { S3Client, PutObjectCommand, GetObjectCommand } = require('@aws-sdk/client-s3');
const { getSignedUrl } = require('@aws-sdk/s3-request-presigner');
const { z } = require('zod');
const { Readable } = require('node:stream');

const config = (body) => ({
  region: 'eu-west-1',
  defaultsMode: 'standard',
  credentials: { accessKeyId: 'MADEUP', secretAccessKey: 'madeup' },
  requestHandler: {
    handle: async () => ({
      response: {
        statusCode: 200,
        headers: { etag: '"1"' },
        body: Readable.from([Buffer.from(body)]),
      },
    }),
  },
});
const db = DynamoDBDocumentClient.from(
  new DynamoDBClient(config('{"Item":{"id":{"S":"7"},"total":{"N":"42"}}}')),
);
const s3 = new S3Client(config(''));

async function handler(event) {
  const { id } = z.object({ id: z.string() }).parse(JSON.parse(event.body));
  const { Item } = await db.send(new GetCommand({ TableName: 'orders', Key: { id } }));
  const where = { Bucket: 'receipts', Key: id + '.json' };
  const { ETag } = await s3.send(new PutObjectCommand({ ...where, Body: JSON.stringify(Item) }));
  const url = await getSignedUrl(s3, new GetObjectCommand(where), {
    signingDate: new Date(1.7e12),
  });
  console.log(JSON.stringify([Item, ETag, new URL(url).pathname]));
}

module.exports = () => handler({ body: '{"id":"7"}' });
