const USER = `user userid customerid customeruserid customer visitorid memberid accountid readerid clientid buyerid uid username
  email customeremail billingemail email(billing) emailaddress`;
const ITEM = `item itemid productid sku lineitemsku stockcode productcode movieid bookid trackid songid articleid contentid
  videoid asin isbn`;

export const EVENT_COLUMNS = {
  item: `${ITEM} product lineitemname productname itemname title track song artist movie book`,
  user: USER,
  time: `time timestamp datetime eventtime date createdat orderdate invoicedate purchasedate purchasedat playedat paidat
    created sentat ts unixtime`,
  type: 'type eventtype feedbacktype event eventname action interaction',
  rating: 'rating stars starrating',
  value: 'value eventvalue dwell seconds',
  quantity: 'quantity qty lineitemquantity units',
  position: 'position slot',
  slate: 'slate slateid ranking recommendationid',
  propensity: 'propensity propensityscore pscore',
  click: 'click clicked',
  impression: 'impression',
  order: 'order orderid ordernumber orderno invoiceno invoice invoiceid transactionid',
  status: 'financialstatus orderstatus paymentstatus status',
  cancelled: 'cancelledat canceledat',
  session: 'session sessionid',
  title: 'lineitemname productname itemname title description',
};
export type EventColumn = keyof typeof EVENT_COLUMNS;

export const ITEM_COLUMNS = {
  id: `id ${ITEM} variantsku`,
  title: 'title name productname itemname',
  genres: 'genres genre categories category producttype productcategory',
  text: 'text description summary overview synopsis plot body(html) comment',
  tags: 'tags labels keywords',
  year: 'year releaseyear',
  maturity: 'maturity maturitylevel maturityrating agerating contentrating',
  hidden: 'hidden ishidden',
  sku: 'sku variantsku',
  handle: 'handle',
  published: 'published active available',
  status: 'status',
  visibility: 'visibilityincatalog visibility',
  inStock: 'instock? instock',
  added: 'added addedat createdat creationtimestamp publishedat timestamp',
  expires: 'expires expiresat',
};
export type ItemColumn = keyof typeof ITEM_COLUMNS;

export const USER_COLUMNS = {
  user: `${USER} id`,
  signup: 'signup signedup signupdate signedupat joined joinedat createdat',
};
