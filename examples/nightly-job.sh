#!/bin/sh
# Answers a day's orders through Kafka, and joins the answers back to the orders.
#
# Usage: nightly-job.sh FOLDER [DAY]
#
# It reads FOLDER/orders-DAY.csv, which must be separated by commas and have the columns
# order, n and k. No two rows may have the same order id. The script writes
# FOLDER/answers-DAY.csv and FOLDER/report-DAY.csv. DAY is today unless you give it.
# It needs hideseek and sqlite3 on the PATH. Flags for Kafka come from the environment,
# such as HIDESEEK_BOOTSTRAP_SERVER. MAX_REJECTED is the number or the percentage of rows
# that may be rejected, 1% by default.
set -u
cd "${1:?usage: nightly-job.sh FOLDER [DAY]}" || exit 2
day=${2:-$(date +%F)}
orders=orders-$day.csv
answers=answers-$day.csv
report=report-$day.csv

# A file with no rows has no rejected rows either, so --max-rejected would let it pass.
if [ -z "$(sed -n '2{p;q;}' "$orders" | tr -d '[:space:]')" ]; then
  echo "$orders is missing or has no rows. Check the export." >&2
  exit 2
fi

# The report joins by order. Rows that share an order would get each other's answers.
if ! ambiguous=$(sqlite3 -bail :memory: ".import --csv '$orders' orders" \
  'SELECT quote(o."order") FROM orders o WHERE length(o."order") OR length(o.n || o.k)
   GROUP BY o."order" HAVING count(*) > 1 OR NOT length(o."order") LIMIT 1'); then
  echo "$orders must be separated by commas, and must have the columns order, n and k." >&2
  exit 2
elif [ -n "$ambiguous" ]; then
  echo "In $orders, the order $ambiguous is empty or appears in several rows. Check the export." >&2
  exit 2
fi

for attempt in 1 2 3; do
  hideseek send "$orders" --wait --id-field order --path-format none \
    --output csv --columns id,time,errorCode --no-escape-formulas \
    --max-rejected "${MAX_REJECTED:-1%}" --output-file "$answers" --resume
  status=$?
  # Status 3 means that Kafka or the processor did not answer. That may be over soon.
  if [ "$status" -ne 3 ] || [ "$attempt" -eq 3 ]; then
    break
  fi
  echo "Attempt $attempt got no answer. The next one starts in a minute." >&2
  sleep 60
done

case $status in
  0) echo "Every order was answered." ;;
  1) echo "Some orders were rejected. See the column errorCode in $report." >&2 ;;
  2)
    echo "$answers was not written. See the error above." >&2
    echo "If too many rows were rejected, fix the export or raise MAX_REJECTED." >&2
    exit 2
    ;;
  3)
    echo "Kafka or the processor is still down. Run this script again to continue." >&2
    exit 3
    ;;
  130 | 137 | 143)
    echo "The job was interrupted. Run this script again to continue." >&2
    exit "$status"
    ;;
  *)
    echo "The job failed with status $status. See the error above." >&2
    exit "$status"
    ;;
esac

sqlite3 -bail -csv -header :memory: \
  ".import --csv '$orders' orders" ".import --csv '$answers' answers" \
  'SELECT o.*, a.time, a.errorCode FROM orders o JOIN answers a ON a.id = o."order"
   WHERE length(o."order")' \
  >"$report.new" && mv "$report.new" "$report" || exit 2
exit "$status"
