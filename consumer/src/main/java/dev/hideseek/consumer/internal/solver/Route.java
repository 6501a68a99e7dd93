package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.internal.Positions;
import dev.hideseek.schemas.internal.ResultEvent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A path kept as its waypoints, so that a walk of any length costs one entry. */
public final class Route {
  /**
   * One for each second that a moving target can stay on the line, and a spare one for {@link
   * #teleport} to write to. The other variants need 36 at most.
   */
  private static final int MAX_WAYPOINTS = MovingTarget.escapeTime(0) + 1;

  private final int[] waypoints = new int[MAX_WAYPOINTS];
  private int size;
  private int time;
  private int ways;

  /** 1 or -1 if the last move changed the position by that much, else 0. */
  private int heading;

  void start(int position, int time) {
    this.time = time;
    waypoints[0] = position;
    size = 1;
    heading = 0;
  }

  void walkTo(int position) {
    int direction = Integer.signum(position - end());
    if (direction != 0) {
      waypoints[direction == heading ? size - 1 : size++] = position;
      heading = direction;
    }
  }

  /** Walks forward to where the walk ends. One from a to 2a must not read as a teleport. */
  void finishWalkAt(int position) {
    if (end() > 1 && position == 2 * end()) {
      walkTo(position - 1);
      heading = 0;
    }
    walkTo(position);
  }

  /** Makes this the answer for a target that leaves the line at this time, which has no path. */
  Route escape(int time) {
    this.time = time;
    size = 0;
    return this;
  }

  void setWays(int ways) {
    this.ways = ways;
  }

  /** Teleports, and then steps by -1, 0 or 1. */
  void teleport(int step) {
    int from = end();
    if (from == 1) {
      // This teleport moves by 1, so among waypoints it is part of a walk.
      walkTo(2);
      walkTo(2 + step);
    } else {
      waypoints[size++] = 2 * from;
      waypoints[size] = 2 * from + step;
      size += step & 1;
      heading = step;
    }
  }

  int end() {
    return waypoints[size - 1];
  }

  public int time() {
    return time;
  }

  /** Returns the number of fastest ways, if the variant asks for it. */
  public int ways() {
    return ways;
  }

  public boolean isCaught() {
    return size > 0;
  }

  public int size() {
    return size;
  }

  public int waypoint(int index) {
    return waypoints[index];
  }

  /** Tells whether the waypoint at this index is one jump from the waypoint before it. */
  public boolean jumpsTo(int index) {
    return waypoints[index] == 2 * waypoints[index - 1];
  }

  public Result toResult(Query query, @Nullable Source source) {
    PathFormat format = isCaught() ? query.pathFormat() : PathFormat.NONE;
    Positions path = format == PathFormat.FULL ? new Positions(toPath()) : null;
    Positions brief = format == PathFormat.WAYPOINTS ? new Positions(toWaypoints()) : null;
    return new Result(
        query.id(), query.n(), query.k(), query.variant().label(), time, path, brief, source);
  }

  public ResultEvent toEvent(Query query, @Nullable Source source) {
    return ResultEvent.of(
        toResult(query, source), query.variant() == Variant.COUNT_WAYS ? ways : null);
  }

  public int[] toWaypoints() {
    return Arrays.copyOf(waypoints, size);
  }

  public int[] toPath() {
    int length = 1;
    for (int i = 1; i < size; i++) {
      length += jumpsTo(i) ? 1 : Math.abs(waypoints[i] - waypoints[i - 1]);
    }
    int[] path = new int[length];
    path[0] = waypoints[0];
    for (int i = 1, at = 0; i < size; i++) {
      int stride = jumpsTo(i) ? path[at] : Integer.signum(waypoints[i] - path[at]);
      do {
        path[at + 1] = path[at] + stride;
      } while (path[++at] != waypoints[i]);
    }
    return path;
  }
}
