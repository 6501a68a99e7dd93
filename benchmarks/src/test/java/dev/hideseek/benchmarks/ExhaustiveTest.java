package dev.hideseek.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Variant;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExhaustiveTest {
  @ParameterizedTest
  @EnumSource(names = "MOVING_TARGET", mode = EnumSource.Mode.EXCLUDE)
  void theSearchesAgreeForEveryNOnASeededSliceOfK(Variant variant) {
    Exhaustive check = new Exhaustive(RouteFinder.of(Search.PRUNED));
    IntStream.concat(
            IntStream.of(0, 1, 2, 3, 65_535, 65_536, 99_999, 100_000),
            new Random(1).ints(150, 0, 100_001))
        .forEach(k -> assertThat(check.differences(k, variant)).as("to %d", k).isEmpty());
  }

  @Test
  void aWrongTimeOnTheRightPathAndAWrongPathAreBothCaught() {
    RouteFinder pruned = RouteFinder.of(Search.PRUNED);
    RouteFinder flawed =
        (n, k, variant) ->
            pruned.solve(n, n == 18 ? 19 : k, n == 5 ? Variant.FREE_TELEPORT : variant);
    assertThat(new Exhaustive(flawed).differences(17, Variant.STANDARD)).containsExactly(5, 18);
  }
}
