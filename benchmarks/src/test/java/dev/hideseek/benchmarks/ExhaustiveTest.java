package dev.hideseek.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.benchmarks.Exhaustive.Comparison;
import dev.hideseek.benchmarks.Exhaustive.Pair;
import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Variant;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExhaustiveTest {
  private final RouteFinder pruned = RouteFinder.of(Search.PRUNED);

  @ParameterizedTest
  @EnumSource(names = "MOVING_TARGET", mode = EnumSource.Mode.EXCLUDE)
  void theSearchesAgreeForEveryNOnASeededSliceOfK(Variant variant) {
    Comparison comparison = Exhaustive.comparison(pruned, variant);
    IntStream.concat(
            IntStream.of(0, 1, 2, 3, 65_535, 65_536, 99_999, 100_000),
            new Random(1).ints(150, 0, 100_001))
        .forEach(k -> assertThat(comparison.differences(k)).isEmpty());
  }

  /** The fixed rounds start at 0, 1, 2, 250000, 250001 and 500000. */
  @Test
  void theSearchesAgreeOnASeededSliceOfChases() {
    Comparison comparison = Exhaustive.comparison(pruned, Variant.MOVING_TARGET);
    IntStream.concat(
            IntStream.of(0, 1, 2, 451, 452, 902), new Random(1).ints(24, 0, comparison.rounds()))
        .forEach(round -> assertThat(comparison.differences(round)).isEmpty());
  }

  @Test
  void aWrongTimeOnTheRightPathAndAWrongPathAreBothCaught() {
    RouteFinder flawed =
        (n, k, variant) ->
            pruned.solve(n, n == 18 ? 19 : k, n == 5 ? Variant.FREE_TELEPORT : variant);
    assertThat(Exhaustive.comparison(flawed, Variant.STANDARD).differences(17))
        .containsExactly(new Pair(5, 17), new Pair(18, 17));
  }

  /** Asked for standard, the search leaves the count of the pair before in its route. */
  @Test
  void aWrongCountOnTheRightPathIsCaught() {
    RouteFinder flawed = (n, k, variant) -> pruned.solve(n, k, n == 5 ? Variant.STANDARD : variant);
    assertThat(Exhaustive.comparison(flawed, Variant.COUNT_WAYS).differences(17))
        .containsExactly(new Pair(5, 17));
  }

  /** From 5, targets that start at 17 and at 9 are both caught after 2 seconds. */
  @Test
  void aWrongChaseOfTheRightLengthIsCaught() {
    RouteFinder flawed = (n, k, variant) -> pruned.solve(n, k == 17 ? 9 : k, variant);
    assertThat(Exhaustive.comparison(flawed, Variant.MOVING_TARGET).differences(5))
        .containsOnly(new Pair(5, 17));
  }
}
