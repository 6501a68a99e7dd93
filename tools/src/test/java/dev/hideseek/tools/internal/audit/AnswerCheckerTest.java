package dev.hideseek.tools.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Variant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AnswerCheckerTest {
  private final AnswerChecker checker = new AnswerChecker();

  @ParameterizedTest
  @EnumSource(Variant.class)
  void timesAreDijkstras(Variant variant) {
    TimesToTarget times = new TimesToTarget();
    for (int k :
        IntStream.concat(IntStream.rangeClosed(0, 600), new Random(1).ints(8, 0, 100_001))
            .toArray()) {
      int[] expected = dijkstra(k, variant, 2 * k + 10);
      times.aimAt(k, variant.teleportSeconds());
      assertThat(IntStream.range(0, expected.length).map(times::from).toArray())
          .as("to %d", k)
          .isEqualTo(expected);
    }
  }

  /** Lists every fastest path, in the order back, forward, teleport. */
  @ParameterizedTest
  @EnumSource(Variant.class)
  void ofAllFastestPathsOnlyTheFirstPasses(Variant variant) {
    int others = 0;
    for (int k = 0; k <= 90; k++) {
      int[] times = dijkstra(k, variant, 400);
      for (int n = 0; n <= 30; n++) {
        List<List<Integer>> paths = fastestPaths(List.of(n), k, times, variant);
        others += paths.size() - 1;
        for (List<Integer> path : paths) {
          Query query = Query.of(n, k).withVariant(variant);
          String ofPath =
              checker.fault(
                  query, new Result(null, n, k, variant.label(), times[n], path, null, null));
          String ofWaypoints =
              checker.fault(
                  query.withPathFormat(PathFormat.WAYPOINTS),
                  new Result(null, n, k, variant.label(), times[n], null, waypoints(path), null));
          assertThat(Arrays.asList(ofPath, ofWaypoints))
              .as("%s", path)
              .allMatch(
                  fault ->
                      path.equals(paths.get(0))
                          ? fault == null
                          : fault != null && fault.contains("canonical"));
        }
      }
    }
    assertThat(others).isGreaterThan(500);
  }

  @ParameterizedTest
  @CsvSource({
    "5,5 10 20 19 18 17,the shortest is 4",
    "4,5 10 20 19 18 17,takes 5 seconds",
    "4,5 4 8 15 17,no move leads from 8 to 15",
    "4,5 5 4 8 16 17,no move leads from 5 to 5",
    "4,5 4 8 16,does not lead"
  })
  void wrongAnswersAreExplained(int time, String path, String fault) {
    Result result =
        new Result(
            null,
            5,
            17,
            "standard",
            time,
            Stream.of(path.split(" ", -1)).map(Integer::valueOf).toList(),
            null,
            null);
    assertThat(checker.fault(Query.of(5, 17), result)).contains(fault);
  }

  @Test
  void aRightAnswerToAnotherQuestionIsWrong() {
    Result result = new Result(null, 9, 6, "standard", 3, null, List.of(9, 8, 6), null);
    Query query = Query.of(9, 6).withPathFormat(PathFormat.WAYPOINTS);
    assertThat(checker.fault(query, result)).contains("no waypoint");
    assertThat(checker.fault(query.withId("q"), result)).contains("id");
    assertThat(checker.fault(query.withVariant(Variant.FREE_TELEPORT), result))
        .contains("free-teleport");
    assertThat(checker.fault(Query.of(9, 6), result)).contains("format");
  }

  private static List<List<Integer>> fastestPaths(
      List<Integer> start, int k, int[] times, Variant variant) {
    int x = start.get(start.size() - 1);
    return x == k
        ? List.of(start)
        : Stream.of(x - 1, x + 1, 2 * x)
            .distinct()
            .filter(
                next ->
                    next >= 0
                        && next != x
                        && times[next] + (next == 2 * x ? variant.teleportSeconds() : 1)
                            == times[x])
            .flatMap(
                next ->
                    fastestPaths(
                        Stream.concat(start.stream(), Stream.of(next)).toList(), k, times, variant)
                        .stream())
            .toList();
  }

  private static List<Integer> waypoints(List<Integer> path) {
    IntPredicate inner =
        i ->
            i > 0
                && i < path.size() - 1
                && Math.abs(path.get(i) - path.get(i - 1)) == 1
                && path.get(i + 1) - path.get(i) == path.get(i) - path.get(i - 1);
    return IntStream.range(0, path.size()).filter(inner.negate()).mapToObj(path::get).toList();
  }

  private static int[] dijkstra(int k, Variant variant, int positions) {
    int[] times = new int[positions];
    Arrays.fill(times, -1);
    Queue<Visit> queue = new PriorityQueue<>(Comparator.comparingInt(Visit::time));
    for (Visit visit = new Visit(k, 0); visit != null; visit = queue.poll()) {
      if (visit.at >= 0 && visit.at < positions && times[visit.at] < 0) {
        times[visit.at] = visit.time;
        Collections.addAll(
            queue,
            new Visit(visit.at - 1, visit.time + 1),
            new Visit(visit.at + 1, visit.time + 1),
            new Visit(
                visit.at % 2 == 0 ? visit.at / 2 : -1, visit.time + variant.teleportSeconds()));
      }
    }
    return times;
  }

  private record Visit(int at, int time) {}
}
